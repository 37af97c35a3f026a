#include "scatter/instance.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>
#include <tuple>

namespace terrabake {
namespace {

struct BlockStart {
    std::array<char, 4> mark{'T', 'B', 'S', 'C'};
    std::uint32_t version = 2;

    bool operator==(const BlockStart&) const = default;
};

struct BlockCell {
    std::uint32_t count = 0;
    float low_m = 0;
    float high_m = 0;
};

using BlockCells = std::array<BlockCell, std::size_t{cells_a_block} * cells_a_block>;

struct InstanceOfVersion1 {
    std::uint16_t x = 0;
    std::uint16_t z = 0;
    float y_m = 0;
    std::uint8_t turn = 0;
    std::uint8_t scale = 0;
    std::int8_t up_x = 0;
    std::int8_t up_z = 0;
};

template <typename Record>
std::vector<Record> records_from(const Bytes& file, std::size_t start) {
    if (file.size() < start || (file.size() - start) % sizeof(Record) != 0) {
        throw std::invalid_argument("a block of instances is cut short");
    }
    std::vector<Record> records((file.size() - start) / sizeof(Record));
    if (!records.empty()) {
        std::memcpy(static_cast<void*>(records.data()), &file[start], file.size() - start);
    }
    return records;
}

} // namespace

ScatterBlocks far_blocks(const ScatterBlocks& finest, int level) {
    const auto coarser = [&](int block, std::uint16_t steps) {
        return static_cast<std::uint16_t>(((std::int64_t{block} * steps_a_block + steps) >> level) % steps_a_block);
    };
    ScatterBlocks blocks;
    for (const auto& [place, instances] : finest) {
        for (Instance instance : instances) {
            if (instance.last > steps_an_octave * level) {
                instance.x = coarser(place[0], instance.x);
                instance.z = coarser(place[1], instance.z);
                blocks[{place[0] >> level, place[1] >> level}].push_back(instance);
            }
        }
    }
    return blocks;
}

Bytes block_file(std::vector<Instance> instances) {
    std::ranges::sort(instances, {}, [](const Instance& instance) {
        // Two places may differ only in their height or their turn.
        return std::tuple(cell_of(instance), -instance.last, std::bit_cast<std::array<std::uint32_t, 5>>(instance));
    });
    BlockCells cells{};
    for (const Instance& instance : instances) {
        BlockCell& cell = cells[cell_of(instance)];
        cell = cell.count == 0
                   ? BlockCell{1, instance.y_m, instance.y_m}
                   : BlockCell{cell.count + 1, std::min(cell.low_m, instance.y_m), std::max(cell.high_m, instance.y_m)};
    }
    const std::array start{BlockStart()};
    return gathered(content_of(std::array{bytes_of(start), bytes_of(cells), bytes_of(instances)}));
}

std::vector<Instance> read_block(const Bytes& file, Double2 scale) {
    BlockStart start{.version = 0};
    if (file.size() >= sizeof start) {
        std::memcpy(static_cast<void*>(&start), file.data(), sizeof start);
    }
    if (start == BlockStart()) {
        return records_from<Instance>(file, sizeof start + sizeof(BlockCells));
    }
    if (start != BlockStart{.version = 1}) {
        throw std::invalid_argument("it is no block of instances");
    }
    const std::vector stored = records_from<InstanceOfVersion1>(file, sizeof start);
    std::vector<Instance> instances(stored.size());
    std::ranges::transform(stored, instances.begin(), [&](const InstanceOfVersion1& old) {
        return Instance{old.x,
                        old.z,
                        old.y_m,
                        static_cast<float>(mix(scale[0], scale[1], old.scale / 255.0)),
                        static_cast<std::uint16_t>(256 * old.turn),
                        old.up_x,
                        old.up_z};
    });
    return instances;
}

} // namespace terrabake
