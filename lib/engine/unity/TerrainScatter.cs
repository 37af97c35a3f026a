// On the prefab's root, once for each scattered model. Around the main camera it draws a batch for each level of the meshes,
// one of impostors, and one of cards for the shadows. The shaders choose among those for each instance.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    // The camera must have moved first.
    [DefaultExecutionOrder(1000)]
    public class TerrainScatter : MonoBehaviour
    {
        /// <summary>The node is that of the model's file: lod0 and so on, impostor or shadow.</summary>
        [Serializable] public class Part { public string node; public int submesh; public Mesh mesh; public Material material; }

        // What some batches were gathered for. With a zoom of 0, they are due.
        struct View
        {
            public Vector3 Eye;
            public float Zoom;

            public bool Serves(View now, float step) => Vector3.Distance(now.Eye, Eye) < step && Mathf.Abs(now.Zoom - Zoom) < 0.03f * Zoom;
        }

        public string model;
        /// <summary>Multiplies the distances at which the levels change, and from which far instances are thinned out.</summary>
        public float detail = 1;
        /// <summary>Once decoding far instances has taken this long in a frame, the rest waits for the next.</summary>
        public float loadMilliseconds = 2;
        public Part[] parts;
        /// <summary>Its place in the manifest's list.</summary>
        [HideInInspector] public int index;

        readonly Stopwatch decoding = new Stopwatch();
        ScatterBlocks blocks;
        ScatterColliders colliders;
        MeshBatch[] levels;
        CardBatch impostors, shadows;
        MaterialPropertyBlock properties;
        Func<bool> hasTime;
        ShadowCastingMode meshShadows;
        float distance, shadowDistance, thinning, nearStep, farStep;
        View near, far;
        Matrix4x4 gatheredUnder;
        int arrivals;
        bool loadsAll = true;

        /// <summary>Whether the last frame had all the instances that it needs.</summary>
        public bool IsComplete { get; private set; }

        Json Entry => GetComponent<TerrainFiles>().Manifest["scatter"][index];
        ScatterBlocks Blocks => blocks ?? (blocks = new ScatterBlocks(GetComponent<TerrainFiles>(), Entry));
        internal ScatterColliders Colliders => colliders ?? (colliders = new ScatterColliders(Entry));

        /// <summary>Those whose feet are within reach along both axes. All is in the prefab's own space.</summary>
        public IEnumerable<Matrix4x4> InstancesAround(Vector3 middle, float reach) =>
            from cell in CellsNow(middle, reach)
            where cell != null
            from matrix in cell.Matrices
            where matrix.m03 >= middle.x - reach && matrix.m03 < middle.x + reach && matrix.m23 >= middle.z - reach && matrix.m23 < middle.z + reach
            select matrix;

        /// <summary>From a web server, the instances are missing until they have arrived. This asks for those around a place,
        /// and returns whether they are there.</summary>
        public bool LoadAround(Vector3 middle, float reach) => !CellsNow(middle, reach).Contains(null);

        /// <summary>Lets the next frame decode all that it needs at once, as the first does. Call it after a teleport.</summary>
        public void LoadNextView() => loadsAll = true;

        List<ScatterBlock.Cell> CellsNow(Vector3 middle, float reach)
        {
            Blocks.RetryMissing();
            return Blocks.CellsAround(middle, reach).ToList();
        }

        void Start()
        {
            Json entry = Entry;
            distance = (float)entry["distance_m"].Number;
            shadowDistance = (float)entry["shadow_m"].Number;
            thinning = (float)entry["thinning_m"].Number;
            nearStep = (float)entry["step_m"].Number;
            farStep = Blocks.Size / 16;
            meshShadows = entry["mesh_shadows"].Int != 0 ? ShadowCastingMode.On : ShadowCastingMode.Off;
            levels = entry["levels"].Items
                .Select((level, number) => level["to_m"].Number > level["from_m"].Number ? new MeshBatch(level, parts.Where(part => part.node == "lod" + number).ToArray()) : null)
                .Where(level => level != null).ToArray();
            var reach = (float)entry["reach_m"].Number;
            impostors = new CardBatch(parts.First(part => part.node == "impostor"), ShadowCastingMode.Off, reach);
            shadows = new CardBatch(parts.First(part => part.node == "shadow"), ShadowCastingMode.ShadowsOnly, reach);
            properties = new MaterialPropertyBlock();
            hasTime = () => loadsAll || decoding.Elapsed.TotalMilliseconds < loadMilliseconds;
        }

        void OnDestroy()
        {
            impostors?.Free();
            shadows?.Free();
            colliders?.Free();
        }

        void LateUpdate()
        {
            Camera viewer = Camera.main;
            if (viewer == null)
            {
                return;
            }
            // The bake's distances are for a view of 60 degrees.
            float lens = viewer.orthographic ? 1 : Mathf.Clamp(Mathf.Abs(viewer.projectionMatrix.m11) / 1.732f, 0.5f, 2);
            var now = new View { Eye = transform.InverseTransformPoint(viewer.transform.position), Zoom = lens * Mathf.Max(detail, 0.01f) };
            Gather(now);
            decoding.Restart();
            IsComplete = shadows.Build(hasTime) && impostors.Build(hasTime) && blocks.IsComplete;
            loadsAll = false;

            SetUniforms(properties, viewer, now.Zoom);
            SetUniforms(impostors.Properties, viewer, now.Zoom);
            SetUniforms(shadows.Properties, viewer, now.Zoom);
            foreach (MeshBatch level in levels)
            {
                level.Draw(properties, meshShadows, gameObject.layer);
            }
            impostors.Draw(gatheredUnder, gameObject.layer);
            shadows.Draw(gatheredUnder, gameObject.layer);
        }

        // Not on the materials, which other copies of the prefab share.
        void SetUniforms(MaterialPropertyBlock uniforms, Camera viewer, float zoom)
        {
            float scale = Mathf.Abs(transform.lossyScale.y);
            uniforms.SetVector("u_terrain_position", transform.position);
            uniforms.SetVector("u_viewer", viewer.transform.position);
            uniforms.SetVector("u_detail", new Vector3(zoom, thinning * zoom * scale, distance * scale));
        }

        void Gather(View now)
        {
            blocks.RetryMissing();
            bool hasMoved = !far.Serves(now, farStep), isFarDue = hasMoved || arrivals != blocks.Arrivals;
            arrivals = blocks.Arrivals;
            if (isFarDue)
            {
                far = now;
                GatherFar();
            }
            if (isFarDue || !near.Serves(now, nearStep) || !gatheredUnder.Equals(transform.localToWorldMatrix))
            {
                near = now;
                gatheredUnder = transform.localToWorldMatrix;
                GatherNear();
            }
            if (hasMoved)
            {
                blocks.DropUnused();
            }
        }

        void GatherNear()
        {
            float mostScale = (float)Entry["scale"][1].Number, reach = 0;
            foreach (MeshBatch level in levels)
            {
                level.Clear();
                reach = Mathf.Max(reach, Mathf.Min(level.To * mostScale * near.Zoom, distance) + nearStep);
            }
            foreach (ScatterBlock.Cell cell in blocks.CellsAround(near.Eye, reach).Where(each => each?.Count > 0 && each.DistanceTo(near.Eye) < reach))
            {
                foreach (Matrix4x4 own in cell.Matrices)
                {
                    float away = Vector3.Distance(near.Eye, new Vector3(own.m03, own.m13, own.m23));
                    float size = new Vector3(own.m01, own.m11, own.m21).magnitude * near.Zoom;
                    foreach (MeshBatch level in levels)
                    {
                        if (away >= level.From * size - nearStep && away < Mathf.Min(level.To * size, distance) + nearStep)
                        {
                            level.Add(gatheredUnder * own);
                        }
                    }
                }
            }
        }

        void GatherFar()
        {
            impostors.Begin();
            shadows.Begin();
            int top = Entry["far_levels"].Int;
            foreach (int[] place in blocks.PlacesAround(top, far.Eye, distance + farStep))
            {
                AddCards(top, place[0], place[1]);
            }
        }

        // Each distance is the least that it can come to before the cards are gathered again.
        void AddCards(int level, int x, int z)
        {
            float onPlan = blocks.PlanDistance(level, x, z, far.Eye) - farStep, start = thinning * far.Zoom;
            if (onPlan >= distance)
            {
                return;
            }
            if (level > 0 && onPlan < start * (1 << level))
            {
                for (int i = 0; i < 4; ++i)
                {
                    AddCards(level - 1, 2 * x + i % 2, 2 * z + i / 2);
                }
                return;
            }
            ScatterBlock.Cell cell = blocks.CellAt(level, x, z);
            float away = cell?.Count > 0 ? Mathf.Max(cell.DistanceTo(far.Eye) - farStep, 0) : distance;
            if (away < distance)
            {
                impostors.Add(cell, cell.CountAt(away / start));
                shadows.Add(cell, level == 0 && away < shadowDistance ? cell.Count : 0);
            }
        }
    }
}
