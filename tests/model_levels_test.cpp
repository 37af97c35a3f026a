#include "plants.hpp"

#include "base/parallel.hpp"
#include "model/levels.hpp"

#include <doctest/doctest.h>

namespace terrabake::tests {
namespace {

double pixels_where(const ModelView& snapshot, const auto& holds) {
    double count = 0;
    for (int pixel = 0; pixel < std::ssize(snapshot); ++pixel) {
        count += snapshot[pixel] && holds(pixel, *snapshot[pixel]) ? 1 : 0;
    }
    return count;
}

double pixels_covered(const ModelView& snapshot) {
    return pixels_where(snapshot, [](int, const Double3&) { return true; });
}

/// The fraction of what `a` covers that is within three pixels of what `b` does.
double fraction_near(const ModelView& a, const ModelView& b) {
    const auto is_near = [&](int pixel, const Double3&) {
        for (int around = 0; around < 49; ++around) {
            const int other = pixel + (around / 7 - 3) * view_pixels + around % 7 - 3;
            if (other >= 0 && other < std::ssize(b) && b[other]) {
                return true;
            }
        }
        return false;
    };
    return pixels_where(a, is_near) / pixels_covered(a);
}

/// Each level has at most these fractions of the triangles, and keeps the cover and the outline along each axis.
std::vector<MeshLevel> checked_levels(const ModelSource& model, Double2 fractions) {
    std::vector<MeshLevel> levels = make_levels(model);
    REQUIRE(levels.size() == 3);
    CHECK(levels[0].mesh[0].positions == model.levels[0][0].positions);
    for (int axis = 0; axis < 3; ++axis) {
        const ModelView whole = view_along(axis, model, model.levels[0]);
        for (const int level : {1, 2}) {
            INFO("level ", level, " along axis ", axis);
            const auto& [mesh, likeness] = levels[level];
            const ModelView simpler = view_along(axis, model, mesh);
            const double cover = pixels_covered(simpler) / pixels_covered(whole);
            CHECK(triangles_of(mesh) <= fractions[level - 1] * triangles_of(model.levels[0]));
            CHECK(std::abs(cover - 1) <= 0.15);
            CHECK(std::abs((axis == 1 ? likeness.top_cover : likeness.side_cover) - 1) <= 0.07);
            CHECK(fraction_near(simpler, whole) > 0.93);
            CHECK(fraction_near(whole, simpler) > 0.9);
        }
    }
    return levels;
}

} // namespace

TEST_CASE("a crown of leaves keeps its cover, its normals and its thin trunk at each level") {
    for (const Leaves kind : {Leaves::cut_out, Leaves::back_to_back, Leaves::triangles}) {
        INFO("leaves of kind ", static_cast<int>(kind));
        const ModelSource tree = leafy_tree(kind == Leaves::triangles ? 1600 : 700, kind);
        const auto is_low_wood = [](int pixel, const Double3& colour) {
            return pixel / view_pixels * 10 < 3 * view_pixels && colour[0] > colour[1];
        };
        const auto trunk = [&](const ModelMesh& mesh) {
            return pixels_where(view_along(0, tree, mesh), is_low_wood) +
                   pixels_where(view_along(2, tree, mesh), is_low_wood);
        };
        for (const auto& [mesh, likeness] : checked_levels(tree, {0.25, 0.125})) {
            REQUIRE(mesh.size() == 2);
            CHECK(std::abs(trunk(mesh) / trunk(tree.levels[0]) - 1) < 0.3);
            CHECK(std::ranges::all_of(mesh[1].normals, [](const Float3& normal) { return normal[1] > 0.5; }));
        }
    }
}

TEST_CASE("a bare tree keeps its branches") {
    const std::vector<MeshLevel> levels = checked_levels(bare_tree(), {0.25, 0.18});
    CHECK(levels[2].mesh[0].uvs.empty());
}

TEST_CASE("a rock keeps the swatches of its palette and its hard edges") {
    const ModelSource rock = palette_rock(14);
    const auto green_fraction = [&](const ModelMesh& mesh) {
        const ModelView snapshot = view_along(2, rock, mesh);
        return pixels_where(snapshot, [](int, const Double3& colour) { return colour[1] > 2 * colour[0]; }) /
               pixels_covered(snapshot);
    };
    for (const auto& [mesh, likeness] : checked_levels(rock, {0.36, 0.125})) {
        const ModelPart& part = mesh.at(0);
        int mixed = 0;
        for (std::size_t corner = 0; corner < part.indices.size(); ++corner) {
            const std::uint32_t vertex = part.indices[corner];
            const std::uint32_t first = part.indices[corner / 3 * 3];
            const bool is_swatch = part.uvs[vertex] == Float2{0.125F, 0.5F} || part.uvs[vertex] == Float2{0.875F, 0.5F};
            mixed +=
                is_swatch && part.uvs[vertex] == part.uvs[first] && part.normals[vertex] == part.normals[first] ? 0 : 1;
        }
        CHECK(mixed == 0);
        CHECK(std::abs(green_fraction(mesh) - green_fraction(rock.levels[0])) < 0.1);
    }
}

TEST_CASE("an artist's own levels are kept, and measured") {
    ModelSource rock = palette_rock(8, 0);
    ModelMesh flatter = rock.levels[0];
    for (Float3& position : flatter[0].positions) {
        position[1] /= 2;
    }
    ModelMesh magenta = rock.levels[0];
    std::ranges::fill(magenta[0].uvs, Float2{0.5F, 0.5F});
    rock.levels.insert(rock.levels.end(), {flatter, magenta});
    const std::vector<MeshLevel> levels = make_levels(rock);
    REQUIRE(levels.size() == 3);
    CHECK(levels[1].mesh[0].positions == flatter[0].positions);
    CHECK(std::abs(levels[1].likeness.side_cover - 0.5) < 0.01);
    CHECK(std::abs(levels[1].likeness.top_cover - 1) < 0.01);
    CHECK(levels[1].likeness.colour_error < 0.01);
    CHECK(levels[2].likeness.colour_error > 0.5);
}

TEST_CASE("a model with nothing to save has one level") {
    CHECK(make_levels(palette_rock(2)).size() == 1);
    ModelSource line = palette_rock(6);
    for (Float3& position : line.levels[0][0].positions) {
        position = {0, position[1], 0};
    }
    CHECK(make_levels(line).size() == 1);
}

TEST_CASE("a model's levels are the same at any thread count") {
    const ModelSource tree = leafy_tree(100);
    std::array<std::vector<Float3>, 2> positions;
    for (const int run : {0, 1}) {
        with_threads(1 + 2 * run, [&] { positions[run] = make_levels(tree).back().mesh.back().positions; });
    }
    CHECK(positions[0].size() < tree.levels[0][1].positions.size());
    CHECK(positions[0] == positions[1]);
}

} // namespace terrabake::tests
