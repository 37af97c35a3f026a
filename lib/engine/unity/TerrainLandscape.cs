// On the prefab's root. It draws the grass near the main camera, and takes the actors' places.

using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Terrabake
{
    public class TerrainLandscape : MonoBehaviour
    {
#pragma warning disable 649 // JsonUtility sets the fields.
        [Serializable] class Box { public float[] min, max; }
        [Serializable] class Node { public Box bounds_m; public int[] children; public int chunk; }
        [Serializable] class TuftFile { public string file; public int offset, count; }
        [Serializable] class Chunk { public float[] origin_m; public TuftFile grass; }
        [Serializable] class Cells { public float[] numbers; }
        [Serializable] class Actors { public int count; public float start_m, span_m; }
        [Serializable] class Manifest { public Node[] quadtree; public Chunk[] chunks; public GrassEntry grass; public Actors actors; }
#pragma warning restore 649

        public TextAsset manifestFile;
        public TextAsset[] tuftFiles = new TextAsset[0];
        /// <summary>For each cell of each chunk, its count and the heights of its roots. Null without grass.</summary>
        public TextAsset cellsFile;
        public Mesh tuft;
        public Material grass;
        public Material[] materials;

        readonly Dictionary<int, List<GrassCell>> patches = new Dictionary<int, List<GrassCell>>();
        readonly Dictionary<string, byte[]> bytes = new Dictionary<string, byte[]>();
        Manifest manifest;
        float[] cells;
        Texture2D actors;

        // glTFast negates x.
        static Vector3 Flipped(Vector3 place) => new Vector3(-place.x, place.y, place.z);
        static Vector3 ToVector(float[] numbers) => new Vector3(numbers[0], numbers[1], numbers[2]);

        void Awake()
        {
            manifest = JsonUtility.FromJson<Manifest>(manifestFile.text);
            cells = cellsFile == null ? null : JsonUtility.FromJson<Cells>(cellsFile.text).numbers;
            actors = new Texture2D(20, 2, TextureFormat.RGBA32, false, true) { filterMode = FilterMode.Point };
            SetActors(new Vector3[0]);
            foreach (TextAsset file in tuftFiles)
            {
                bytes[file.name] = file.bytes;
            }
        }

        /// <summary>Takes two places in the world for each actor: where it is, and where its trail starts.</summary>
        public void SetActors(Vector3[] pairs)
        {
            var texels = new Color32[40];
            for (int i = 0; i < Math.Min(pairs.Length / 2, manifest.actors?.count ?? 0) * 2; ++i)
            {
                Vector3 place = Flipped(transform.InverseTransformPoint(pairs[i]));
                int x = Steps(place.x), z = Steps(place.z);
                // Unity keeps an image's first row last.
                texels[(1 - i % 2) * 20 + i / 2] = new Color32((byte)(x >> 8), (byte)x, (byte)(z >> 8), (byte)z);
            }
            actors.SetPixels32(texels);
            actors.Apply(false);
        }

        int Steps(float place) =>
            Mathf.RoundToInt(Mathf.Clamp((place - manifest.actors.start_m) / manifest.actors.span_m * 65536, 0, 65535));

        void Update()
        {
            if (transform.hasChanged)
            {
                transform.hasChanged = false;
                patches.Clear();
            }
            foreach (Material material in materials)
            {
                material.SetVector("u_terrain_position", transform.position);
                material.SetTexture("u_actors", actors);
            }
            if (tuft == null || Camera.main == null)
            {
                return;
            }
            Vector3 eye = Flipped(transform.InverseTransformPoint(Camera.main.transform.position));
            foreach (int far in patches.Keys.Where(node => Distance(node, eye) > 2 * manifest.grass.far_m).ToList())
            {
                patches.Remove(far);
            }
            Draw(0, eye);
        }

        float Distance(int node, Vector3 eye)
        {
            Box box = manifest.quadtree[node].bounds_m;
            return Mathf.Max(Vector3.Distance(eye, Vector3.Min(Vector3.Max(eye, ToVector(box.min)), ToVector(box.max))), 0.001f);
        }

        void Draw(int node, Vector3 eye)
        {
            // A cell's box is up to a metre taller than its chunk's.
            if (Distance(node, eye) >= manifest.grass.far_m + 1)
            {
                return;
            }
            int[] children = manifest.quadtree[node].children ?? new int[0];
            foreach (int child in children)
            {
                Draw(child, eye);
            }
            if (children.Length > 0 || (manifest.chunks[manifest.quadtree[node].chunk].grass?.count ?? 0) == 0)
            {
                return;
            }
            if (!patches.TryGetValue(node, out List<GrassCell> patch))
            {
                patches[node] = patch = CellsOf(manifest.quadtree[node]);
            }
            foreach (GrassCell cell in patch)
            {
                cell.Draw(this, manifest.grass, eye);
            }
        }

        List<GrassCell> CellsOf(Node node)
        {
            Chunk chunk = manifest.chunks[node.chunk];
            GrassEntry entry = manifest.grass;
            byte[] data = bytes[System.IO.Path.GetFileNameWithoutExtension(chunk.grass.file)];
            GrayMap cover = entry.runtime?.density > 0 ? new GrayMap(data) : null;
            Vector3 origin = ToVector(chunk.origin_m);
            int side = entry.cells;
            float size = entry.box_m[0] / side;
            return Enumerable.Range(0, side * side).Select(index =>
            {
                int at = 3 * (node.chunk * side * side + index);
                var low = new Vector3(origin.x + (index % side - side / 2f) * size, cells[at + 1], origin.z + (index / side - side / 2f) * size);
                var cell = new GrassCell { Origin = origin, Count = (int)cells[at], Low = low, High = new Vector3(low.x + size, cells[at + 2], low.z + size) };
                cell.Source = (cover == null ? Tufts.Baked(entry, index, data, chunk.grass.offset, chunk.grass.count)
                    : Tufts.Placed(entry, index, cell.Count, cover, GetComponent<TerrainGround>().SurfaceOf(node.chunk), origin)).GetEnumerator();
                return cell;
            }).ToList();
        }
    }
}
