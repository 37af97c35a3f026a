// The instances that one level of a model's meshes is drawn for.

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    internal class MeshBatch
    {
        const int InstancesACall = 500;
        // The shader fades a level in and out within this fraction of each end of its range.
        const float Fade = 0.06f;

        /// <summary>Where it starts to fade in, and where it has faded out, at a scale and a zoom of 1.</summary>
        public readonly float From, To;

        readonly TerrainScatter.Part[] parts;
        readonly List<Matrix4x4[]> calls = new List<Matrix4x4[]>();
        int count;

        public MeshBatch(Json level, TerrainScatter.Part[] ownParts)
        {
            From = (1 - Fade) * (float)level["from_m"].Number;
            To = (1 + Fade) * (float)level["to_m"].Number;
            parts = ownParts;
        }

        public void Clear() => count = 0;

        public void Add(Matrix4x4 toWorld)
        {
            if (count == calls.Count * InstancesACall)
            {
                calls.Add(new Matrix4x4[InstancesACall]);
            }
            calls[count / InstancesACall][count % InstancesACall] = toWorld;
            ++count;
        }

        public void Draw(MaterialPropertyBlock properties, ShadowCastingMode casting, int layer)
        {
            foreach (TerrainScatter.Part part in parts)
            {
                for (int first = 0; first < count; first += InstancesACall)
                {
                    Graphics.DrawMeshInstanced(part.mesh, part.submesh, part.material, calls[first / InstancesACall],
                                               Math.Min(count - first, InstancesACall), properties, casting, true, layer);
                }
            }
        }
    }
}
