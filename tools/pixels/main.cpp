// Links each program that Mesa has captured, and prints its file with what the driver's compiler says of its fragment
// shader. `tools/dev pixels` runs it on the drivers of phones.

#include "support/terrain_files.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <fmt/format.h>

namespace {

bool start_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    const std::array<EGLint, 5> wishes{EGL_CONTEXT_CLIENT_VERSION, 3, EGL_CONTEXT_FLAGS_KHR,
                                       EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR, EGL_NONE};
    return eglInitialize(display, nullptr, nullptr) == EGL_TRUE &&
           eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                          eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes.data())) == EGL_TRUE;
}

void print_figures(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                   const GLchar* message, const void* file) {
    if (const std::string_view text = message; text.starts_with("MESA_SHADER_FRAGMENT ") || text.starts_with("FRAG ")) {
        fmt::print("{} {}\n", static_cast<const char*>(file), text.substr(0, text.find('\n')));
    }
}

void link_captured(const std::string& text) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, title] : {std::pair<GLenum, std::string>{GL_VERTEX_SHADER, "[vertex shader]\n"},
                                       {GL_FRAGMENT_SHADER, "[fragment shader]\n"}}) {
        const std::size_t start = text.find(title) + title.size();
        const std::string code = text.substr(start, text.find("\n[", start) - start);
        const char* characters = code.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &characters, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
}

} // namespace

int main(int count, char** arguments) try {
    if (!start_context()) {
        throw std::runtime_error("the driver gives no context of OpenGL ES 3");
    }
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    for (const char* file : std::span(arguments, count).subspan(1)) {
        glDebugMessageCallback(print_figures, file);
        link_captured(terrabake::support::read_text(file));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
