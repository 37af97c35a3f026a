// On the prefab's root, under --hlod. For each camera it chooses tiles by their screen-space error, loads them and draws them.

using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    [ExecuteAlways]
    public class TerrainTiles : MonoBehaviour
    {
        // The ground of a tile, or one of its sheets.
        class Drawn { public Mesh Mesh; public Vector3 Origin; public string Material; }

        // The pixel error is that of a screen of 720 rows, so that a sharper one costs no more.
        const float HalfRows = 360;
        // Children have their own shape once their parent's screen-space error is this many times the pixel error.
        const float MorphEnd = 1.25f;

        /// <summary>A tile gives way to its children when its error would cover more pixels than this.</summary>
        public float pixelError = 2;
        /// <summary>Whether tiles take on their parent's shape and light before they give way to it.</summary>
        public bool morph = true;
        /// <summary>Tiles and pages that no camera needs are unloaded while all together take more than this.</summary>
        public float memoryBudgetMB = 48;
        /// <summary>Once loading has taken this long for a camera, the rest waits for its next frame.</summary>
        public float loadMilliseconds = 4;
        /// <summary>Off where a horizon map has the hills' shadows already.</summary>
        public bool castsShadows = true;
        [HideInInspector] public string[] materialNames;
        [HideInInspector] public Material[] materials;

        // By file: a tile's Drawn[], or a page's Texture2D.
        readonly LruCache<string, object> loaded = new LruCache<string, object>(Free);
        readonly Stopwatch loading = new Stopwatch();
        TerrainFiles files;
        MaterialPropertyBlock properties;
        Camera viewer;
        Vector3 eye, axis;
        float zoom;
        bool loadsAll;

        /// <summary>What the tiles and their pages take on the GPU.</summary>
        public float MemoryMB => (float)(loaded.Cost / 1e6);
        /// <summary>Whether the last camera had all the tiles that it needs.</summary>
        public bool IsComplete { get; private set; }

        /// <summary>Lets the next camera load all that it needs at once, as the first does. Call it after a teleport.</summary>
        public void LoadNextView() => loadsAll = true;

        void OnEnable()
        {
            files = GetComponent<TerrainFiles>();
            properties = new MaterialPropertyBlock();
            loadsAll = true;
            // Each pipeline calls only one of these.
            Camera.onPreCull += DrawFor;
            RenderPipelineManager.beginCameraRendering += DrawInPipeline;
        }

        void OnDisable()
        {
            Camera.onPreCull -= DrawFor;
            RenderPipelineManager.beginCameraRendering -= DrawInPipeline;
            loaded.Clear();
        }

        void Update() => loaded.Trim(memoryBudgetMB * 1e6);

        void DrawInPipeline(ScriptableRenderContext context, Camera camera) => DrawFor(camera);

        void DrawFor(Camera camera)
        {
            if (files == null || camera.cameraType == CameraType.Preview)
            {
                return;
            }
            viewer = camera;
            eye = transform.InverseTransformPoint(camera.transform.position);
            axis = transform.InverseTransformDirection(camera.transform.forward);
            zoom = Mathf.Abs(camera.projectionMatrix.m11 * (camera.orthographic ? transform.lossyScale.y : 1));
            loading.Reset();
            IsComplete = Load(files.Root);
            if (IsComplete)
            {
                Visit(files.Root);
            }
            // The editor draws only when something changes, so nothing may be left for its next frame.
            loadsAll = !Application.isPlaying;
        }

        // In pixels.
        float ScreenSpaceError(Tile tile)
        {
            float distance = Vector3.Distance(eye, Vector3.Min(Vector3.Max(eye, tile.Low), tile.High));
            if (viewer.orthographic)
            {
                // Distance shrinks nothing there, but what is out of sight may be coarser.
                float aside = Vector3.Cross((tile.Low + tile.High) / 2 - eye, axis).magnitude - Vector3.Distance(tile.Low, tile.High) / 2;
                distance = Mathf.Max(aside * zoom / 2.5f, 1);
            }
            return tile.Children.Length == 0 ? 0 : tile.GeometricError * HalfRows * zoom / Mathf.Max(distance, 0.001f);
        }

        void Visit(Tile tile)
        {
            float maximum = Mathf.Max(pixelError, 0.01f), error = ScreenSpaceError(tile), childError = 0;
            bool splits = error > maximum;
            int count = tile.Children.Length, worst = 0;
            for (int i = 0; i < count && error > maximum; ++i)
            {
                Tile child = files.Whole(tile.Children[i]);
                if (child == null || !Load(child))
                {
                    splits = IsComplete = false;
                }
                else if (ScreenSpaceError(child) > childError)
                {
                    childError = ScreenSpaceError(child);
                    worst = i;
                }
            }
            if (!splits)
            {
                Draw(tile, 0);
                return;
            }
            // Seams stay closed only while siblings morph together and none of them is split. So the weight runs from 1,
            // where they give way to their parent, to 0, before the first gives way to its own children.
            float weight = !morph || childError >= maximum ? 0
                : Mathf.Min((MorphEnd - error / maximum) / (MorphEnd - 1), (maximum - childError) / (error - childError));
            for (int i = 0; i < count; ++i)
            {
                // The worst comes first, so that the ground near the camera is loaded first.
                Tile child = files.Whole(tile.Children[(worst + i) % count]);
                if (weight > 0)
                {
                    Draw(child, weight);
                }
                else
                {
                    Visit(child);
                }
            }
        }

        // Returns whether its meshes and pages are all there.
        bool Load(Tile tile)
        {
            bool isWhole = loaded.Get(tile.File) != null || LoadFile(tile.File, tile, false);
            foreach (string page in tile.Pages)
            {
                isWhole &= loaded.Get(page) != null || LoadFile(page, tile, true);
            }
            return isWhole;
        }

        bool LoadFile(string file, Tile tile, bool isPage)
        {
            if (!loadsAll && loading.Elapsed.TotalMilliseconds > loadMilliseconds)
            {
                return false;
            }
            loading.Start();
            object made = files.Read(file, tile.Extras[isPage ? "maps_archive" : "archive"].Text, bytes => isPage ? AddPage(file, bytes) : AddMeshes(tile, bytes));
            loading.Stop();
            return made != null;
        }

        object AddMeshes(Tile tile, byte[] file)
        {
            TilePart[] parts = TileFile.Read(file);
            return loaded.Add(tile.File, parts.Select(part => new Drawn
            {
                Mesh = part.MakeMesh(), Origin = part.Origin, Material = part.Extras["material"].Text ?? tile.Extras["material"].Text ?? "terrain"
            }).ToArray(), parts.Sum(part => part.GpuBytes));
        }

        // As plain data, with mipmaps.
        object AddPage(string file, byte[] png)
        {
            var page = new Texture2D(2, 2, TextureFormat.RGBA32, true, true)
            {
                name = file, hideFlags = HideFlags.HideAndDontSave, filterMode = FilterMode.Trilinear, wrapMode = TextureWrapMode.Clamp
            };
            if (!page.LoadImage(png, true))
            {
                Free(page);
                throw new InvalidDataException("it is not an image");
            }
            return loaded.Add(file, page, 4.0 * page.width * page.height * 4 / 3);
        }

        // With the materials themselves, so that palettes and the sun reach every tile. Only the ground casts shadows.
        void Draw(Tile tile, float morphWeight)
        {
            var parts = (Drawn[])loaded.Get(tile.File);
            for (int i = 0; i < parts.Length; ++i)
            {
                properties.Clear();
                properties.SetVector("u_terrain_position", transform.position);
                properties.SetFloat("u_morph", morphWeight);
                for (int page = 0; i == 0 && page < tile.Pages.Length; ++page)
                {
                    properties.SetTexture(tile.Uniforms[page], (Texture2D)loaded.Get(tile.Pages[page]));
                }
                Graphics.DrawMesh(parts[i].Mesh, transform.localToWorldMatrix * Matrix4x4.Translate(parts[i].Origin),
                                  materials[Array.IndexOf(materialNames, parts[i].Material)], gameObject.layer, viewer, 0, properties, castsShadows && i == 0);
            }
        }

        // Destroy does nothing in edit mode.
        static void Free(object thing)
        {
            foreach (UnityEngine.Object each in thing is Drawn[] parts ? parts.Select(part => (UnityEngine.Object)part.Mesh) : new[] { (UnityEngine.Object)thing })
            {
                DestroyImmediate(each);
            }
        }
    }
}
