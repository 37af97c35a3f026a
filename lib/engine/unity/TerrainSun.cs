// On the prefab's root, under --follow-sun or --bake horizon. It gives the shaders the direction and the colour of a light.

using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    public class TerrainSun : MonoBehaviour
    {
        /// <summary>Without one, it is the Sun Source of the scene's lighting settings.</summary>
        public Light sun;
        public Material[] materials;

        Vector4 bakedDirection;

        void OnEnable() => bakedDirection = materials[0].GetVector("u_sun_direction");

        void LateUpdate()
        {
            Light source = sun != null ? sun : RenderSettings.sun;
            if (source == null)
            {
                return;
            }
            Vector3 away = transform.InverseTransformDirection(source.transform.forward);
            float strength = source.isActiveAndEnabled ? source.intensity : 0;
            // The shaders work on sRGB values.
            strength = GraphicsSettings.lightsUseLinearIntensity ? Mathf.Pow(strength, 1 / 2.2f) : strength;
            Color color = source.color;
            // glTFast negates x.
            Set(new Vector3(away.x, -away.y, -away.z), new Vector3(color.r * strength, color.g * strength, color.b * strength));
        }

        // The materials are assets, which outlive the scene and, in the editor, play mode.
        void OnDisable() => Set(bakedDirection, new Vector3(1, 1, 1));

        void Set(Vector4 direction, Vector4 color)
        {
            // The terrain's own x axis over its length squared, in the world as it is without that negation.
            Vector3 right = transform.TransformDirection(new Vector3(1, 0, 0));
            Vector3 east = new Vector3(right.x, -right.y, -right.z) / transform.lossyScale.x;
            foreach (Material material in materials)
            {
                material.SetVector("u_terrain_east", east);
                material.SetVector("u_sun_direction", direction);
                material.SetVector("u_sun_color", color);
            }
        }
    }
}
