#include "support/draw.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <Imath/ImathFrustum.h>

#include <cstring>
#include <numbers>

namespace terrabake::support {
namespace {

void require(bool succeeded, const std::string& what) {
    if (!succeeded) {
        throw std::runtime_error("OpenGL ES: " + what);
    }
}

/// One context serves every picture, since Mesa compiles for far longer than it draws, and keeps what it has compiled.
void use_context() {
    if (eglGetCurrentContext() != EGL_NO_CONTEXT) {
        return;
    }
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    require(eglInitialize(display, nullptr, nullptr) == EGL_TRUE, "no surfaceless EGL display; install Mesa");
    const std::array<EGLint, 3> version{EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE, "no context");
}

/// OpenGL ES makes an object when its name is first bound, and each picture fills the same ones again.
void bind_target(const View& view) {
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    for (GLuint buffer = 1;
         const auto& [attachment, format] :
         {std::pair<GLenum, GLenum>{GL_COLOR_ATTACHMENT0, GL_RGBA8}, {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24}}) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, view.width, view.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer++);
    }
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "cannot draw at this size");
    glViewport(0, 0, view.width, view.height);
}

GLuint link_program(const ShaderPair& pair) {
    const GLuint program = glCreateProgram();
    std::array<char, 4096> log{};
    GLint succeeded = 0;
    for (const auto& [stage, text] : {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, pair.vertex.c_str()},
                                      {GL_FRAGMENT_SHADER, pair.fragment.c_str()}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        require(succeeded != 0, log.data());
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    require(succeeded != 0, log.data());
    return program;
}

/// A program keeps its uniforms, so only drawings that set the same ones share it.
GLuint program_of(const Drawing& drawing) {
    static std::map<std::vector<std::string>, GLuint> programs;
    std::vector key{drawing.shader.vertex, drawing.shader.fragment};
    const auto name_of = [](const auto& uniform) { return uniform.first; };
    std::ranges::transform(drawing.uniforms, std::back_inserter(key), name_of);
    std::ranges::transform(drawing.samplers, std::back_inserter(key), name_of);
    GLuint& program = programs[key];
    if (program == 0) {
        program = link_program(drawing.shader);
    }
    return program;
}

/// Without anisotropy, for which Debian 12's software renderer may take minutes over one picture.
GLuint bind_texture(GLint uniform, int unit, const Sampler& sampler, bool nearest) {
    const Image8& image = sampler.image;
    const GLint wrap = sampler.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    const GLenum target = sampler.slices > 0 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    glBindTexture(target, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    const GLint format = image.channels == 4 ? GL_RGBA : image.channels == 3 ? GL_RGB : GL_LUMINANCE;
    if (sampler.slices > 0) {
        glTexImage3D(target, 0, format, image.width, image.height / sampler.slices, sampler.slices, 0, format,
                     GL_UNSIGNED_BYTE, image.values.data());
    } else {
        glTexImage2D(target, 0, format, image.width, image.height, 0, format, GL_UNSIGNED_BYTE, image.values.data());
    }
    glGenerateMipmap(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    nearest           ? GL_NEAREST
                    : sampler.mipmaps ? GL_LINEAR_MIPMAP_LINEAR
                                      : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    glUniform1i(uniform, unit);
    return texture;
}

void draw_chunk(GLuint program, const ChunkMesh& chunk, std::span<const Tuft> tufts, bool wireframe) {
    for (GLuint location = 0; location < 8; ++location) {
        glVertexAttribDivisor(location, 0);
        glDisableVertexAttribArray(location);
    }
    const auto attribute = [&]<typename Value, std::size_t Width>(const char* name,
                                                                  const std::vector<std::array<Value, Width>>& data) {
        if (const GLint location = glGetAttribLocation(program, name); location >= 0) {
            glEnableVertexAttribArray(location);
            glVertexAttribPointer(location, Width, sizeof(Value) == 1 ? GL_UNSIGNED_BYTE : GL_FLOAT, GL_TRUE, 0,
                                  data.data());
        }
    };
    attribute("a_position", chunk.positions);
    attribute("a_normal", chunk.normals);
    attribute("a_splat_uv", chunk.splat_uvs);
    attribute("a_detail_uv", chunk.uv2s);
    attribute("a_color", chunk.colours);
    glUniform3f(glGetUniformLocation(program, "u_chunk_origin"), static_cast<float>(chunk.origin_m[0]),
                static_cast<float>(chunk.origin_m[1]), static_cast<float>(chunk.origin_m[2]));
    if (!tufts.empty()) {
        const auto each = [&](const char* name, int width, GLenum type, const void* first) {
            const GLint location = glGetAttribLocation(program, name);
            glEnableVertexAttribArray(location);
            glVertexAttribPointer(location, width, type, GL_TRUE, sizeof(Tuft), first);
            glVertexAttribDivisor(location, 1);
        };
        each("a_root", 3, GL_UNSIGNED_SHORT, &tufts[0].root);
        each("a_form", 2, GL_UNSIGNED_BYTE, &tufts[0].rank);
        each("a_look", 4, GL_UNSIGNED_BYTE, &tufts[0].height);
        glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(chunk.indices.size()), GL_UNSIGNED_INT,
                                chunk.indices.data(), static_cast<GLsizei>(tufts.size()));
        return;
    }
    const std::size_t batch = wireframe ? 3 : chunk.indices.size();
    for (std::size_t first = 0; first < chunk.indices.size(); first += batch) {
        glDrawElements(wireframe ? GL_LINE_LOOP : GL_TRIANGLES, static_cast<GLsizei>(batch), GL_UNSIGNED_INT,
                       &chunk.indices[first]);
    }
}

Image8 read_pixels(const View& view) {
    Image8 upside_down = make_raster<std::uint8_t>(view.width, view.height, 4);
    glReadPixels(0, 0, view.width, view.height, GL_RGBA, GL_UNSIGNED_BYTE, upside_down.values.data());
    Image8 image = make_raster<std::uint8_t>(view.width, view.height, 3);
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const std::size_t source = (view.height - 1 - i / view.width) * view.width + i % view.width;
        std::memcpy(&image.values[3 * i], &upside_down.values[4 * source], 3);
    }
    return image;
}

} // namespace

void compile(std::span<const ShaderPair> shaders) {
    use_context();
    std::ranges::for_each(shaders, link_program);
}

Matrix from_above(Interval x_m, Interval z_m) {
    Matrix matrix{};
    matrix[0] = static_cast<float>(2 / (x_m.high - x_m.low));
    matrix[6] = -1e-4F;
    matrix[9] = static_cast<float>(-2 / (z_m.high - z_m.low));
    matrix[12] = static_cast<float>(-(x_m.high + x_m.low) / (x_m.high - x_m.low));
    matrix[13] = static_cast<float>((z_m.high + z_m.low) / (z_m.high - z_m.low));
    matrix[15] = 1;
    return matrix;
}

Matrix in_perspective(const Float3& eye_m, const Float3& target_m, float fov_y_degrees, float aspect) {
    const Imath::V3f eye(eye_m[0], eye_m[1], eye_m[2]);
    const Imath::V3f away = eye - Imath::V3f(target_m[0], target_m[1], target_m[2]);
    const Imath::V3f back = away.normalized();
    const Imath::V3f right = Imath::V3f(0, 1, 0).cross(back).normalized();
    const Imath::V3f up = back.cross(right);
    const Imath::M44f camera(right.x, right.y, right.z, 0, up.x, up.y, up.z, 0, back.x, back.y, back.z, 0, eye.x, eye.y,
                             eye.z, 1);
    const Imath::Frustumf lens(away.length() / 50, away.length() * 200, 0,
                               fov_y_degrees * std::numbers::pi_v<float> / 180, aspect);
    const Imath::M44f product = camera.inverse() * lens.projectionMatrix();
    Matrix matrix{};
    std::copy_n(product.getValue(), matrix.size(), matrix.begin());
    return matrix;
}

Image8 draw(std::span<const Drawing> drawings, const View& view) {
    use_context();
    bind_target(view);
    glClearColor(view.sky[0], view.sky[1], view.sky[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (const GLenum feature : {GL_DEPTH_TEST, GL_BLEND, GL_POLYGON_OFFSET_FILL}) {
        glEnable(feature);
    }
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    // Lets a wireframe show on its own triangles. It also moves a shore by a pixel.
    const float offset = std::ranges::any_of(drawings, &Drawing::wireframe) ? 1 : 0;
    glPolygonOffset(offset, offset);
    std::vector<GLuint> textures;
    for (const Drawing& drawing : drawings) {
        const GLuint program = program_of(drawing);
        glUseProgram(program);
        glUniformMatrix4fv(glGetUniformLocation(program, "u_view_projection"), 1, GL_FALSE,
                           view.view_projection.data());
        glUniform3fv(glGetUniformLocation(program, "u_eye"), 1, view.eye_m.data());
        for (const auto& [name, value] : drawing.uniforms) {
            glUniform3fv(glGetUniformLocation(program, name.c_str()), 1, value.data());
        }
        for (int unit = 0; const auto& [name, sampler] : drawing.samplers) {
            textures.push_back(
                bind_texture(glGetUniformLocation(program, name.c_str()), unit++, sampler, name == "u_actors"));
        }
        glUniform1f(glGetUniformLocation(program, "u_time"), view.time_s);
        (drawing.two_sided ? glDisable : glEnable)(GL_CULL_FACE);
        for (std::size_t i = 0; i < drawing.chunks.size(); ++i) {
            draw_chunk(program, drawing.chunks[i], drawing.tufts.empty() ? std::span<const Tuft>() : drawing.tufts[i],
                       drawing.wireframe);
        }
    }
    Image8 image = read_pixels(view);
    glDeleteTextures(static_cast<GLsizei>(textures.size()), textures.data());
    require(glGetError() == GL_NO_ERROR, "a call failed");
    return image;
}

} // namespace terrabake::support
