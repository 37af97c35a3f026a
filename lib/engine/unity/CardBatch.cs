// Any number of a model's impostors in one draw call. Unity's instancing takes a call for each 500, so this is one plain
// mesh, in which each vertex has its instance's place and axes and the number of its corner.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    internal class CardBatch
    {
        /// <summary>As Terrain.hlsl reads it. The axes have the instance's scale, and are half floats like the corner.</summary>
        [StructLayout(LayoutKind.Sequential)]
        public struct Vertex
        {
            public Vector3 Foot;
            public uint Far;
            public ushort AcrossX, AcrossY, AcrossZ, Corner, UpX, UpY, UpZ, Padding;
        }

        // The first instances of a cell.
        struct Run { public ScatterBlock.Cell Cell; public int Count; }

        static readonly VertexAttributeDescriptor[] Layout =
        {
            new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3),
            new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.UNorm8, 4),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float16, 4),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord1, VertexAttributeFormat.Float16, 4)
        };

        public readonly MaterialPropertyBlock Properties = new MaterialPropertyBlock();

        readonly Mesh mesh;
        readonly Material material;
        readonly ShadowCastingMode casting;
        readonly int[] quadIndices;
        readonly float reach;
        readonly List<Run> runs = new List<Run>();
        // Those that are in the mesh.
        Run[] built = new Run[0];
        int[] indices = new int[0];
        bool isDue;

        /// <summary>The part is one quad. No instance reaches further than `metres` from its foot.</summary>
        public CardBatch(TerrainScatter.Part part, ShadowCastingMode shadows, float metres)
        {
            mesh = new Mesh { name = part.node, hideFlags = HideFlags.HideAndDontSave };
            material = part.material;
            casting = shadows;
            reach = metres;
            quadIndices = part.mesh.triangles;
            Properties.SetVectorArray("u_corners", part.mesh.vertices.Zip(part.mesh.uv2, (at, uv) => new Vector4(at.x, at.y, uv.x, uv.y)).ToArray());
        }

        /// <summary>Starts a new set of cards. The old is drawn until that is built.</summary>
        public void Begin()
        {
            runs.Clear();
            isDue = true;
        }

        public void Add(ScatterBlock.Cell cell, int count)
        {
            if (count > 0)
            {
                runs.Add(new Run { Cell = cell, Count = count });
            }
        }

        /// <summary>Returns false if the time ran out: call it again in the next frame. Each call decodes at least one cell.</summary>
        public bool Build(Func<bool> hasTime)
        {
            if (!isDue)
            {
                return true;
            }
            foreach (Run run in runs.Where(each => each.Cell.Cards == null))
            {
                run.Cell.Cards = VerticesOf(run.Cell);
                if (!hasTime())
                {
                    return false;
                }
            }
            isDue = false;
            if (runs.Count != built.Length || runs.Where((run, i) => run.Cell != built[i].Cell || run.Count != built[i].Count).Any())
            {
                built = runs.ToArray();
                Fill();
            }
            return true;
        }

        // With no light probe, since one would stand for the whole forest.
        public void Draw(Matrix4x4 toWorld, int layer)
        {
            if (built.Length > 0)
            {
                Graphics.DrawMesh(mesh, toWorld, material, layer, null, 0, Properties, casting, true, null, false);
            }
        }

        public void Free() => UnityEngine.Object.Destroy(mesh);

        void Fill()
        {
            int cards = built.Sum(run => run.Count), filled = 0;
            mesh.Clear();
            if (cards == 0)
            {
                return;
            }
            if (indices.Length < 6 * cards)
            {
                indices = new int[8 * cards];
                for (int i = 0; i < indices.Length; ++i)
                {
                    indices[i] = i / 6 * 4 + quadIndices[i % 6];
                }
            }
            mesh.indexFormat = IndexFormat.UInt32;
            mesh.SetVertexBufferParams(4 * cards, Layout);
            foreach (Run run in built)
            {
                mesh.SetVertexBufferData(run.Cell.Cards, 0, filled, 4 * run.Count);
                filled += 4 * run.Count;
            }
            mesh.SetIndices(indices, 0, 6 * cards, MeshTopology.Triangles, 0, false);
            Vector3 low = built.Select(run => run.Cell.Low).Aggregate(Vector3.Min), high = built.Select(run => run.Cell.High).Aggregate(Vector3.Max);
            // A far card widens into a row of trees, which is less than its cell.
            float margin = 2 * reach + built.Max(run => run.Cell.High.x - run.Cell.Low.x);
            mesh.bounds = new Bounds((low + high) / 2, high - low + new Vector3(2, 2, 2) * margin);
        }

        static Vertex[] VerticesOf(ScatterBlock.Cell cell)
        {
            var vertices = new Vertex[4 * cell.Count];
            for (int i = 0; i < cell.Count; ++i)
            {
                Matrix4x4 matrix = cell.MatrixOf(i);
                var vertex = new Vertex
                {
                    Foot = new Vector3(matrix.m03, matrix.m13, matrix.m23), Far = cell.FarOf(i),
                    AcrossX = Mathf.FloatToHalf(matrix.m00), AcrossY = Mathf.FloatToHalf(matrix.m10), AcrossZ = Mathf.FloatToHalf(matrix.m20),
                    UpX = Mathf.FloatToHalf(matrix.m01), UpY = Mathf.FloatToHalf(matrix.m11), UpZ = Mathf.FloatToHalf(matrix.m21)
                };
                for (int corner = 0; corner < 4; ++corner)
                {
                    vertex.Corner = Mathf.FloatToHalf(corner);
                    vertices[4 * i + corner] = vertex;
                }
            }
            return vertices;
        }
    }
}
