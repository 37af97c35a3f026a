#include "material/splat.hpp"

#include "base/fail.hpp"
#include "base/raster_store.hpp"

#include <cmath>
#include <numeric>

namespace terrabake {
namespace {

using PaintSource = RasterSource<std::uint16_t>;

/// Where one layer is painted.
struct WeightSource {
    std::optional<std::size_t> image; ///< unset if nowhere
    int channel = 0;
    bool inverted = false;
};

bool is_painted(const PaintSource& image, int channel) {
    return any_band(image, [&](const Raster<std::uint16_t>& band) {
        for (std::size_t i = channel; i < band.values.size(); i += band.channels) {
            if (band.values[i] != 0) {
                return true;
            }
        }
        return false;
    });
}

std::vector<WeightSource> channels_of(std::span<const PaintSource> splats, const MaterialSettings& settings,
                                      SplatMode mode, std::vector<std::string>& warnings) {
    const std::size_t layers = settings.layers.size();
    // Those at the end that have a rule need no channel.
    const std::size_t in_need =
        settings.layers.rend() - std::ranges::find_if(settings.layers.rbegin(), settings.layers.rend(),
                                                      [](const LayerSettings& layer) { return !layer.rule; });
    std::vector<WeightSource> sources(mode == SplatMode::sum ? 0 : 1);
    for (std::size_t map = 0; map < splats.size(); ++map) {
        const Raster<std::uint16_t>& image = splats[map].shape;
        if (image.channels < 3) {
            if (in_need > 2 || splats.size() > 1) {
                bad_input("{}: a grayscale splat map blends two layers, not {}; save the weights in R, G, B and A, or "
                          "give each layer a --weight-map",
                          settings.splats[map].string(), in_need);
            }
            sources = {{map, 0, true}, {map, 0}};
            break;
        }
        for (int channel = 0; channel < 4; ++channel) {
            const bool painted = channel < 3 ? is_painted(splats[map], channel) : image.channels == 4;
            sources.push_back(
                {painted ? std::optional(map) : std::nullopt, channel, channel == 3 && mode == SplatMode::base});
            if (painted && sources.size() > layers) {
                warnings.push_back(fmt::format("channel {} of {} is painted, but there is no layer {} for it",
                                               "RGBA"[channel], settings.splats[map].filename().string(),
                                               sources.size()));
            }
        }
    }
    if (sources.size() < in_need) {
        bad_input("--splat weighs up to {} layers in this mode, not {}; add another --splat{}", sources.size(), in_need,
                  in_need == 5 ? ", or give --splat-mode base or masks" : "");
    }
    sources.resize(layers);
    return sources;
}

/// From 0 to 1, at a texel of a map of another size.
double painted_at(const WeightSource& source, const Raster<std::uint16_t>& image, const Image8& weights, int x, int y) {
    const double value = image.width == weights.width && image.height == weights.height
                             ? texel_of(image, x, y)[source.channel]
                             : texel_between(image, x * (image.width - 1.0) / (weights.width - 1),
                                             y * (image.height - 1.0) / (weights.height - 1), source.channel);
    return (source.inverted ? 65535 - value : value) / 65535;
}

/// Fills the window that `result` holds. `images` hold what lies under that.
void weigh_window(std::span<const Raster<std::uint16_t>> images, std::span<const WeightSource> sources, SplatMode mode,
                  Image8& result) {
    const int layers = result.channels;
    const SampleWindow window = held_window(result);
    Weights before{-1};
    std::array<std::uint8_t, max_layers> texel{};
    for (int y = window.rows.first; y <= window.rows.last; ++y) {
        for (int x = window.columns.first; x <= window.columns.last; ++x) {
            Weights weights{};
            for (int layer = 0; layer < layers; ++layer) {
                const WeightSource& source = sources[layer];
                weights[layer] = source.image ? painted_at(source, images[*source.image], result, x, y) : 0;
            }
            // Most of a map is painted in one colour at a time.
            if (std::exchange(before, weights) != weights) {
                if (mode == SplatMode::base) {
                    weights[0] = std::max(0.0, 1 - std::accumulate(weights.begin() + 1, weights.end(), 0.0));
                }
                set_weights(std::span(texel).first(layers),
                            mode == SplatMode::masks ? stacked(weights, layers) : weights);
            }
            std::copy_n(texel.begin(), layers, texel_of(result, x, y).begin());
        }
    }
}

} // namespace

void set_weights(std::span<std::uint8_t> texel, Weights weights) {
    double sum = std::accumulate(weights.begin(), weights.begin() + texel.size(), 0.0);
    if (sum == 0) {
        weights[0] = sum = 1;
    }
    // Rounding the running total, not each weight, keeps the sum at 255.
    double running = 0;
    int given = 0;
    for (std::size_t layer = 0; layer < texel.size(); ++layer) {
        running += weights[layer];
        const int total = static_cast<int>(std::lround(255 * running / sum));
        texel[layer] = static_cast<std::uint8_t>(total - given);
        given = total;
    }
}

Weights stacked(const Weights& masks, int layers) {
    Weights weights{1};
    for (int layer = layers - 1; layer > 0; --layer) {
        weights[layer] = weights[0] * masks[layer];
        weights[0] -= weights[layer];
    }
    return weights;
}

Windowed<Image8> weigh_by_paint(std::span<const PaintSource> images, const MaterialSettings& settings,
                                std::vector<std::string>& warnings) {
    const SplatMode mode = settings.splat_mode.value_or(images[0].read ? SplatMode::sum : SplatMode::masks);
    std::vector<WeightSource> sources;
    // With one texel on a side, the UV would not change along it.
    Image8 shape{2, 2, static_cast<int>(settings.layers.size()), {}};
    for (std::size_t i = 0; i < images.size(); ++i) {
        sources.push_back({images[i].read ? std::optional(i) : std::nullopt});
        shape.width = std::max(shape.width, images[i].shape.width);
        shape.height = std::max(shape.height, images[i].shape.height);
    }
    if (!settings.splats.empty()) {
        sources = channels_of(images, settings, mode, warnings);
    }
    const auto weigh = [&](const SampleWindow& window) {
        std::vector<Raster<std::uint16_t>> under(images.size());
        std::ranges::transform(images, under.begin(), [&](const PaintSource& image) {
            return image.read ? read_under(image, window, shape.width, shape.height) : image.shape;
        });
        Image8 weights = make_raster<std::uint8_t>(shape.width, shape.height, shape.channels, window);
        weigh_window(under, sources, mode, weights);
        return weights;
    };
    return in_store(Windowed<Image8>{shape, weigh});
}

} // namespace terrabake
