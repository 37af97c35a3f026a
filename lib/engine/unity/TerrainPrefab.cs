// Makes a bake's Terrain.prefab beside its manifest, with its materials and LOD groups.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    internal static class TerrainPrefab
    {
#pragma warning disable 649 // JsonUtility sets the fields.
        [Serializable] class Level { public string file; public float switch_distance_m; }
        [Serializable] class Chunk { public string name, material; public float[] origin_m; public Level[] levels; }
        [Serializable] class TextureEntry { public string file; public string uniform; public string wrap; public int anisotropy, slices; public bool compressed, nearest; }
        [Serializable] class MaterialEntry { public string name; public TextureEntry[] textures; }
        [Serializable] class View { public float fov_y_degrees; }
        [Serializable] class Manifest { public View view; public MaterialEntry[] materials; public Chunk[] chunks; public Sheet[] liquids, scenery; }
        [Serializable] class Sheet { public string name, material, file; public float[] origin_m; }
#pragma warning restore 649

        public static string Pipeline => GraphicsSettings.currentRenderPipeline == null ? "BuiltIn" : "URP";

        // With the folder and its GUID, since a moved or copied folder comes with a prefab that refers to the original's files.
        static string StampOf(Bake bake) => $"{bake.stamp} {Bake.ScriptsVersion} {Pipeline} {bake.Folder} {AssetDatabase.AssetPathToGUID(bake.Folder)}";

        public static bool IsStale(Bake bake)
        {
            string path = bake.Folder + "/Terrain.prefab";
            AssetImporter importer = AssetImporter.GetAtPath(path);
            GameObject prefab = AssetDatabase.LoadAssetAtPath<GameObject>(path);
            // A copy can lose its script along with the original's folder.
            return importer == null || importer.userData != StampOf(bake) || prefab == null ||
                   prefab.GetComponents<Component>().Any(component => component == null);
        }

        public static T Load<T>(string path) where T : UnityEngine.Object
        {
            T asset = AssetDatabase.LoadAssetAtPath<T>(path);
            if (asset == null)
            {
                throw new FileNotFoundException($"{path} is missing or was not imported; bake the terrain again.");
            }
            return asset;
        }

        static Texture ImportAsData(string path, TextureEntry entry, bool isOfModel)
        {
            Load<Texture>(path);
            var importer = (TextureImporter)AssetImporter.GetAtPath(path);
            if (entry.slices > 0)
            {
                var settings = new TextureImporterSettings();
                importer.ReadTextureSettings(settings);
                settings.textureShape = TextureImporterShape.Texture2DArray;
                settings.flipbookColumns = 1;
                settings.flipbookRows = entry.slices;
                importer.SetTextureSettings(settings);
            }
            importer.sRGBTexture = false;
            importer.alphaIsTransparency = false;
            // Unity compresses a texture with mipmaps only if its sides are powers of two.
            importer.npotScale = entry.compressed && entry.slices == 0 ? TextureImporterNPOTScale.ToNearest : TextureImporterNPOTScale.None;
            importer.maxTextureSize = 16384;
            importer.mipmapEnabled = !entry.nearest;
            importer.filterMode = entry.nearest ? FilterMode.Point : FilterMode.Trilinear;
            // Only 0 keeps the quality settings from forcing it on, which would thin a model's leaves.
            importer.anisoLevel = entry.anisotropy > 1 ? entry.anisotropy : isOfModel ? 0 : 1;
            importer.textureCompression = entry.compressed ? TextureImporterCompression.CompressedHQ : TextureImporterCompression.Uncompressed;
            importer.wrapMode = entry.wrap == "repeat" ? TextureWrapMode.Repeat : TextureWrapMode.Clamp;
            importer.SaveAndReimport();
            return Load<Texture>(path);
        }

        // An asset that is there already is kept, so that scenes still refer to it.
        static Material Saved(Material model, string path)
        {
            Material material = AssetDatabase.LoadAssetAtPath<Material>(path);
            if (material == null)
            {
                material = new Material(model);
                AssetDatabase.CreateAsset(material, path);
            }
            material.shader = model.shader;
            material.CopyPropertiesFromMaterial(model);
            EditorUtility.SetDirty(material);
            return material;
        }

        static string Title(MaterialEntry entry) => char.ToUpperInvariant(entry.name[0]) + entry.name.Substring(1);

        static bool IsOfModel(string material) => material.StartsWith("model", StringComparison.Ordinal);

        static Material MakeModel(string folder, MaterialEntry source)
        {
            var model = new Material(Load<Shader>($"{folder}/shaders/unity/{Title(source)}{Pipeline}.shader"));
            foreach (TextureEntry entry in source.textures.Where(texture => !string.IsNullOrEmpty(texture.uniform)))
            {
                model.SetTexture(entry.uniform, ImportAsData($"{folder}/{entry.file}", entry, IsOfModel(source.name)));
            }
            model.enableInstancing = source.name == "grass" || IsOfModel(source.name) && !source.name.EndsWith("_impostor", StringComparison.Ordinal);
            return model;
        }

        // One for each palette.
        static Material[] MakeMaterials(Bake bake, Material model)
        {
            return bake.palettes.Select((palette, number) =>
            {
                string name = string.Concat(palette.Select(letter => char.IsLetterOrDigit(letter) ? letter : '_'));
                Material material = Saved(model, $"{bake.Folder}/Terrain {number} {name}.mat");
                foreach (Bake.Uniform uniform in bake.uniforms.Where(each => each.material == "terrain"))
                {
                    material.SetVector(uniform.name, uniform.values[number]);
                }
                return material;
            }).ToArray();
        }

        static void AddChunk(GameObject root, Chunk chunk, Mesh[] meshes, Material material, View view, Bake bake, bool collides)
        {
            var parent = new GameObject(chunk.name);
            parent.transform.SetParent(root.transform);
            // glTFast negates x.
            parent.transform.localPosition = new Vector3(-chunk.origin_m[0], chunk.origin_m[1], chunk.origin_m[2]);
            if (collides)
            {
                parent.AddComponent<MeshCollider>().sharedMesh = meshes[0];
            }
            // Unity leaves a level when the chunk's size falls below a share of the screen's height.
            Vector3 box = meshes[0].bounds.size;
            float size = Mathf.Max(box.x, box.y, box.z);
            float fillsAt = size / (2 * Mathf.Tan(view.fov_y_degrees * Mathf.Deg2Rad / 2));
            var lods = new LOD[meshes.Length];
            float share = 1;
            for (int i = 0; i < lods.Length; ++i)
            {
                var level = new GameObject($"{chunk.name}_LOD{i}");
                level.transform.SetParent(parent.transform, false);
                level.AddComponent<MeshFilter>().sharedMesh = meshes[i];
                var renderer = level.AddComponent<MeshRenderer>();
                renderer.sharedMaterial = material;
                renderer.shadowCastingMode = bake.has_horizon ? ShadowCastingMode.Off : ShadowCastingMode.On;
                if (bake.lightmaps)
                {
                    // This flag alone, since static batching would take the chunk's transform from the shader.
                    GameObjectUtility.SetStaticEditorFlags(level, StaticEditorFlags.ContributeGI);
                }
                share = i + 1 < lods.Length ? Mathf.Min(fillsAt / chunk.levels[i + 1].switch_distance_m, share * 0.99f) : 0;
                lods[i] = new LOD(share, new Renderer[] { renderer });
            }
            if (lods.Length > 1)
            {
                var group = parent.AddComponent<LODGroup>();
                group.SetLODs(lods);
                group.RecalculateBounds();
                group.size = size;
            }
        }

        public static Dictionary<string, Mesh> Meshes(string path)
        {
            var meshes = AssetDatabase.LoadAllAssetsAtPath(path).OfType<Mesh>().ToDictionary(mesh => mesh.name);
            if (meshes.Count == 0)
            {
                throw new InvalidDataException($"{path} has no meshes; add the package com.unity.cloud.gltfast.");
            }
            return meshes;
        }

        static void AddLandscape(GameObject root, Bake bake, Manifest manifest, Dictionary<string, Material> materials)
        {
            string folder = bake.Folder;
            // Tiles hold their own sheets.
            Sheet[] sheets = ((bake.has_tiles ? null : manifest.liquids) ?? new Sheet[0]).Concat(manifest.scenery ?? new Sheet[0]).ToArray();
            var files = sheets.Select(sheet => sheet.file).Distinct().ToDictionary(file => file, file => Meshes($"{folder}/{file}"));
            foreach (Sheet sheet in sheets)
            {
                var child = new GameObject(sheet.name);
                child.transform.SetParent(root.transform);
                child.transform.localPosition = new Vector3(-sheet.origin_m[0], sheet.origin_m[1], sheet.origin_m[2]);
                child.AddComponent<MeshFilter>().sharedMesh = files[sheet.file][sheet.name];
                var renderer = child.AddComponent<MeshRenderer>();
                renderer.sharedMaterial = materials[sheet.material];
                renderer.shadowCastingMode = ShadowCastingMode.Off;
            }
            Type own = typeof(TerrainLandscape).Assembly.GetType(bake.landscape_class);
            var landscape = (TerrainLandscape)root.AddComponent(own ?? typeof(TerrainLandscape));
            landscape.materials = materials.Values.ToArray();
            if (materials.TryGetValue("grass", out landscape.grass))
            {
                landscape.tuft = Meshes(folder + "/tuft.glb")["tuft"];
            }
        }

        static void AddPalettes(GameObject root, Bake bake, Dictionary<string, Material> materials)
        {
            var palettes = root.AddComponent<TerrainPalettes>();
            palettes.names = bake.palettes;
            palettes.uniforms = bake.uniforms.Select(uniform => new TerrainPalettes.Uniform
            {
                material = materials[uniform.material], name = uniform.name, values = uniform.values
            }).ToArray();
        }

        /// <summary>Throws if a file is missing or a shader has an error.</summary>
        public static void Make(Bake bake)
        {
            string folder = bake.Folder;
            var manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(folder + "/manifest.json"));
            Chunk[] chunks = bake.has_tiles ? new Chunk[0] : manifest.chunks.Where(chunk => chunk.levels.Length > 0).ToArray();
            var files = chunks.SelectMany(chunk => chunk.levels).Select(level => level.file).Distinct().ToDictionary(
                file => file, file => Meshes($"{folder}/{file}"));
            var materials = manifest.materials.Skip(1).ToDictionary(
                entry => entry.name, entry => Saved(MakeModel(folder, entry), $"{folder}/{Title(entry)}.mat"));
            materials["terrain"] = MakeMaterials(bake, MakeModel(folder, manifest.materials[0]))[0];
            var root = new GameObject("Terrain");
            try
            {
                FilesPrefab.AddFiles(root, bake, materials);
                bool collides = GroundPrefab.AddGround(root, bake, materials);
                foreach (Chunk chunk in chunks)
                {
                    Mesh[] meshes = chunk.levels.Select(level => files[level.file][chunk.name]).ToArray();
                    Material material = materials[string.IsNullOrEmpty(chunk.material) ? "terrain" : chunk.material];
                    AddChunk(root, chunk, meshes, material, manifest.view, bake, collides);
                }
                if (chunks.Any(chunk => chunk.levels.Length > 1))
                {
                    root.AddComponent<TerrainLevels>();
                }
                // TerrainScatter sets the uniforms of the models' materials.
                var landscape = materials.Where(each => !IsOfModel(each.Key)).ToDictionary(each => each.Key, each => each.Value);
                if (landscape.Count > 1)
                {
                    AddLandscape(root, bake, manifest, landscape);
                }
                AddPalettes(root, bake, materials);
                if (bake.has_paths)
                {
                    root.AddComponent<TerrainPaths>().Read(File.ReadAllText(folder + "/paths.json"));
                }
                if (bake.follows_sun)
                {
                    root.AddComponent<TerrainSun>().materials = materials.Values.Where(each => each.HasProperty("u_sun_direction")).ToArray();
                }
                root.transform.position = bake.origin;
                if (PrefabUtility.SaveAsPrefabAsset(root, folder + "/Terrain.prefab") == null)
                {
                    throw new IOException($"{folder}/Terrain.prefab could not be saved.");
                }
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(root);
            }
            AssetImporter prefab = AssetImporter.GetAtPath(folder + "/Terrain.prefab");
            prefab.userData = StampOf(bake);
            prefab.SaveAndReimport();
            AssetDatabase.SaveAssets();
            foreach (Material material in materials.Values.Where(each => ShaderUtil.ShaderHasError(each.shader)))
            {
                throw new InvalidDataException($"the shader {material.shader.name} has an error.");
            }
        }
    }
}
