uniform mat4 modelMatrix;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform vec3 cameraPosition;
uniform vec3 u_terrain_position;
//#if VERTEX_SUN
uniform vec3 u_sun_direction;
//#end
//#each ATTRIBUTES
in @TYPE@ @THREE@;
//#end
//#each VARYINGS
out @TYPE@ @NAME@;
//#end

void main() {
    gl_Position = projectionMatrix * (modelViewMatrix * vec4(position, 1.0));
//#each ATTRIBUTES
    @TYPE@ @NAME@ = @THREE@;
//#end
//#if ORIGIN
    mat4 model = modelMatrix;
    vec3 camera = cameraPosition;
//#end
@PLACEMENT@@VERTEX@}
