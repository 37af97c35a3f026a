// The tufts of one cell of a chunk: picked from the chunk's file, or placed by its map of the cover as tufts.js does for
// three.js. Their roots are from the chunk's origin, in the bake's axes.

using System;
using System.Collections.Generic;
using UnityEngine;

namespace Terrabake
{
    internal struct Tuft { public Vector3 Root; public Vector4 Form, Look; }

#pragma warning disable 649 // JsonUtility sets the fields.
    [Serializable] internal class RuntimeGrass { public double density, clump_size_m; public float[] sun; }
    [Serializable] internal class GrassEntry { public float[] box_m; public float thinning_m, fading_m, far_m; public int cells; public RuntimeGrass runtime; }
#pragma warning restore 649

    internal static class Tufts
    {
        public static IEnumerable<Tuft> Baked(GrassEntry grass, int cell, byte[] data, int start, int count)
        {
            int side = grass.cells;
            for (int at = start; at < start + 12 * count; at += 12)
            {
                int x = BitConverter.ToUInt16(data, at), y = BitConverter.ToUInt16(data, at + 2), z = BitConverter.ToUInt16(data, at + 4);
                if ((z * side >> 16) * side + (x * side >> 16) == cell)
                {
                    yield return new Tuft
                    {
                        Root = new Vector3((x / 65535f - 0.5f) * grass.box_m[0], (y / 65535f - 0.5f) * grass.box_m[1], (z / 65535f - 0.5f) * grass.box_m[2]),
                        Form = new Vector4(data[at + 6], data[at + 7], 0, 0) / 255,
                        Look = new Vector4(data[at + 8], data[at + 9], data[at + 10], data[at + 11]) / 255
                    };
                }
            }
        }

        public static IEnumerable<Tuft> Placed(GrassEntry grass, int cell, int count, GrayMap map, Surface surface, Vector3 origin)
        {
            int side = grass.cells, column = cell % side, row = cell / side;
            double size = grass.box_m[0];
            int mostTries = (int)(2 * grass.runtime.density * (size / side) * (size / side)) + 16;
            uint own = Mixed((uint)((int)(origin.x / size) * side + column), (uint)((int)(origin.z / size) * side + row));
            for (int tried = 1, filled = 0; tried <= mostTries && filled < count; ++tried)
            {
                // Roberts's R2 sequence, shaken by part of the spacing that it has reached, which hides its rows.
                uint dice = Mixed((uint)tried, own);
                double shake = 0.5 / Math.Sqrt(tried);
                double u = (column + (tried * 0.7548776662466927 + Byte(dice, 0) * shake) % 1) / side;
                double v = (row + (tried * 0.5698402909980532 + Byte(dice, 1) * shake) % 1) / side;
                float cover = Texel(map, u, v, 0);
                var root = new Vector3((float)((u - 0.5) * size), 0, (float)((v - 0.5) * size));
                // glTFast negates x.
                if (tried * 0.4142135623730951 % 1 >= cover || !surface.Find(new Vector3(-root.x, 0, root.z)))
                {
                    continue;
                }
                root.y = surface.Blend(surface.Positions).y;
                Tuft tuft = Shaped((origin + root) / (float)grass.runtime.clump_size_m, cover, Mixed(dice, 1));
                tuft.Root = root;
                tuft.Form.x = (float)Math.Ceiling(255 * Math.Sqrt(++filled / (double)count)) / 255;
                tuft.Look.w = map.Height > map.Width ? Texel(map, u, v, 1) : Light(surface, grass.runtime.sun, dice >> 16);
                yield return tuft;
            }
        }

        // A clump is a square with crooked sides. Its tufts share much of their colour, height and lean.
        static Tuft Shaped(Vector3 at, float cover, uint dice)
        {
            uint shared = Mixed((uint)(at.x + 1 + 0.4 * Math.Sin(2.3 * at.z + 0.7 * at.x)), (uint)(at.z + 1 + 0.4 * Math.Sin(1.9 * at.x - 0.9 * at.z)));
            var broad = (float)(Math.Sin(0.53 * at.x + 0.31 * at.z) * Math.Sin(0.47 * at.z - 0.23 * at.x));
            float tall = (0.6f + 0.8f * Byte(shared, 0)) * (0.85f + 0.3f * Byte(dice, 0)) * (0.6f + 0.4f * cover);
            float tint = 0.15f + 0.5f * Byte(shared, 3) + 0.2f * Byte(dice, 3) + 0.2f * broad;
            return new Tuft
            {
                Form = new Vector4(0, (Byte(shared, 1) + 0.2f * Byte(dice, 1)) % 1, 0, 0),
                Look = new Vector4(Math.Min(tall / 1.6f, 1), 0.75f * Byte(shared, 2) + 0.25f * Byte(dice, 2), Math.Max(0, Math.Min(tint, 1)), 0)
            };
        }

        static float Light(Surface surface, float[] sun, uint dice)
        {
            Vector3 normal = surface.Blend(surface.Normals).normalized;
            if (sun != null && sun.Length == 3)
            {
                return Math.Max(normal.y * sun[1] + normal.z * sun[2] - normal.x * sun[0], 0);
            }
            // Each tuft rounds its own way, so that no step shows in a meadow.
            return (16 * Nibble(-normal.x, Byte(dice, 0)) + Nibble(normal.z, Byte(dice, 1))) / 255f;
        }

        static int Nibble(float part, float rounding) => (int)Math.Max(0, Math.Min(8 * part + 7 + rounding, 14));

        // From 0 to 1. The first square of the map has the cover, and the second the light.
        static float Texel(GrayMap map, double u, double v, int square)
        {
            double x = u * (map.Width - 1), z = v * (map.Width - 1);
            int at = (square * map.Width + (int)z) * map.Width + (int)x;
            double upper = map.Texels[at] + (map.Texels[at + 1] - map.Texels[at]) * (x % 1);
            double lower = map.Texels[at + map.Width] + (map.Texels[at + map.Width + 1] - map.Texels[at + map.Width]) * (x % 1);
            return (float)(upper + (lower - upper) * (z % 1)) / 255;
        }

        static float Byte(uint bits, int which) => (bits >> 8 * which & 255) / 255f;

        // 32 bits that are unrelated for any two pairs.
        static uint Mixed(uint a, uint b)
        {
            uint bits = unchecked(a * 0x2C1B3C6D + b * 0x297A2D39 + 1);
            bits = unchecked((bits ^ bits >> 15) * 0x2C1B3C6D);
            bits = unchecked((bits ^ bits >> 12) * 0x297A2D39);
            return bits ^ bits >> 15;
        }
    }
}
