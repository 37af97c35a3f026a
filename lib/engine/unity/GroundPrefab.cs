// Gives a prefab what a game plays on: the ground to ask, collision near its bodies, and the scattered models.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Terrabake
{
    internal static class GroundPrefab
    {
#pragma warning disable 649 // JsonUtility sets the fields.
        [Serializable] class Settings { public float[] size_m; public float chunk_size_m, collision_distance_m; public int region_level; public bool collision; }
        [Serializable] class Grid { public int chunks_x, chunks_z; }
        [Serializable] class Level { public string file; }
        [Serializable] class Chunk { public string name; public float[] origin_m; public Level[] levels; }
        [Serializable] class Layer { public string name; }
        [Serializable] class MaterialEntry { public Layer[] layers; }
        [Serializable] class LayerMap { public int[] size; public int block_texels; }
        [Serializable] class Scatter { public string name, model; }
        [Serializable] class Manifest { public Settings settings; public Grid grid; public MaterialEntry[] materials; public Chunk[] chunks; public LayerMap layer_map; public Scatter[] scatter; }
#pragma warning restore 649

        /// <summary>Returns whether every chunk is to have a collider from the start. The materials are by name.</summary>
        public static bool AddGround(GameObject root, Bake bake, Dictionary<string, Material> materials)
        {
            string folder = bake.Folder;
            var manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(folder + "/manifest.json"));
            Chunk[] chunks = bake.has_tiles ? new Chunk[0] : manifest.chunks;
            var files = chunks.SelectMany(chunk => chunk.levels.Take(1)).Select(level => level.file).Distinct().ToDictionary(
                file => file, file => TerrainPrefab.Meshes($"{folder}/{file}"));
            var ground = root.AddComponent<TerrainGround>();
            ground.sizeX = manifest.settings.size_m[0];
            ground.sizeZ = manifest.settings.size_m[1];
            ground.chunkSize = manifest.settings.chunk_size_m;
            ground.chunksX = manifest.grid.chunks_x;
            ground.chunksZ = manifest.grid.chunks_z;
            ground.regionLevel = manifest.settings.region_level;
            ground.meshes = chunks.Select(chunk => chunk.levels.Length > 0 ? files[chunk.levels[0].file][chunk.name] : null).ToArray();
            // glTFast negates x.
            ground.origins = chunks.Select(chunk => new Vector3(-chunk.origin_m[0], chunk.origin_m[1], chunk.origin_m[2])).ToArray();
            AddLayers(ground, manifest);
            for (int i = 0; i < manifest.scatter?.Length; ++i)
            {
                var scatter = root.AddComponent<TerrainScatter>();
                scatter.model = manifest.scatter[i].name;
                scatter.index = i;
                scatter.parts = PartsOf($"{folder}/{manifest.scatter[i].model}", materials);
            }
            bool isNear = manifest.settings.collision && manifest.settings.collision_distance_m > 0;
            if (isNear)
            {
                root.AddComponent<TerrainCollision>().distance = manifest.settings.collision_distance_m;
            }
            return manifest.settings.collision && !isNear;
        }

        static void AddLayers(TerrainGround ground, Manifest manifest)
        {
            ground.layers = manifest.materials[0].layers.Length;
            if (ground.layers < 2)
            {
                return;
            }
            ground.layerMapWidth = manifest.layer_map.size[0];
            ground.layerMapHeight = manifest.layer_map.size[1];
            ground.layerBlockTexels = manifest.layer_map.block_texels;
        }

        // Of the materials that glTFast has made, only the names are used. It may make several meshes of one node.
        static TerrainScatter.Part[] PartsOf(string path, Dictionary<string, Material> materials) =>
            TerrainPrefab.Load<GameObject>(path).GetComponentsInChildren<MeshFilter>(true).SelectMany(
                filter => filter.GetComponent<MeshRenderer>().sharedMaterials.Select((imported, submesh) => new TerrainScatter.Part
                {
                    node = filter.sharedMesh.name.Split('_')[0], submesh = submesh, mesh = filter.sharedMesh, material = materials[imported.name]
                })).ToArray();
    }
}
