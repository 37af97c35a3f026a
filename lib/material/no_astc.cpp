// In the place of astc.cpp, where the build has found no astcenc.

#include "base/fail.hpp"
#include "material/astc.hpp"

namespace terrabake {

AstcTexture compress_texture(const Image8& /*image*/, int /*slices*/) {
    bad_input("--compress-textures needs the library astcenc, which this terrabake was built without; leave it out, or "
              "install astcenc and build terrabake again");
}

} // namespace terrabake
