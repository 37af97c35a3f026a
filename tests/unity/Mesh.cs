// UnityEngine's Mesh, in the manner of UnityEngine.cs. It refuses a layout that Unity would, and stays readable for the tests.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    [Flags] public enum MeshUpdateFlags { Default }
    public enum VertexAttribute { Position, Normal, Tangent, Color, TexCoord0, TexCoord1, TexCoord2, TexCoord3, TexCoord4 }
    public enum VertexAttributeFormat { Float32, Float16, UNorm8, SNorm8 }

    public struct VertexAttributeDescriptor
    {
        public VertexAttributeDescriptor(VertexAttribute attribute = VertexAttribute.Position,
            VertexAttributeFormat format = VertexAttributeFormat.Float32, int dimension = 3, int stream = 0)
        {
            this.attribute = attribute;
            this.format = format;
            this.dimension = dimension;
        }

        public VertexAttribute attribute { get; set; }
        public VertexAttributeFormat format { get; set; }
        public int dimension { get; set; }
    }
}

namespace UnityEngine
{
    public enum MeshTopology { Triangles }

    public sealed class Mesh : Object
    {
        VertexAttributeDescriptor[] layout = new VertexAttributeDescriptor[0];
        byte[] buffer;
        Vector3[] ownNormals, ownVertices;

        public Bounds bounds { get; set; }
        public IndexFormat indexFormat { get; set; }
        public Color[] colors => Values(VertexAttribute.Color).Select(each => new Color { r = each.x, g = each.y, b = each.z, a = each.w }).ToArray();
        public Vector3[] normals { get => ownNormals ?? Vectors(VertexAttribute.Normal); set => ownNormals = value; }
        public int[] triangles { get; set; }
        public Vector2[] uv2 { get; set; }
        public Vector3[] vertices { get => ownVertices ?? Vectors(VertexAttribute.Position); set => ownVertices = value; }
        public void Clear() => SetVertexBufferParams(0);
        public void GetUVs(int channel, List<Vector4> uvs) => uvs.AddRange(Values(VertexAttribute.TexCoord0 + channel));
        public void RecalculateBounds() { }
        public void UploadMeshData(bool markNoLongerReadable) { }

        public void SetVertexBufferParams(int vertexCount, params VertexAttributeDescriptor[] attributes)
        {
            if (attributes.Any(each => BytesOf(each) % 4 != 0) || !attributes.SequenceEqual(attributes.OrderBy(each => each.attribute)))
            {
                throw new ArgumentException("attributes");
            }
            layout = attributes;
            buffer = new byte[vertexCount * layout.Sum(each => BytesOf(each))];
        }

        public void SetVertexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, int stream = 0,
            MeshUpdateFlags flags = MeshUpdateFlags.Default) where T : struct
        {
            int size = Marshal.SizeOf(typeof(T));
            if (dataStart + count > data.Length)
            {
                throw new ArgumentException("count");
            }
            GCHandle pinned = GCHandle.Alloc(data, GCHandleType.Pinned);
            Marshal.Copy(pinned.AddrOfPinnedObject() + dataStart * size, buffer, meshBufferStart * size, count * size);
            pinned.Free();
        }

        public void SetIndices(int[] indices, int indicesStart, int indicesLength, MeshTopology topology, int submesh,
            bool calculateBounds = true, int baseVertex = 0)
        {
            triangles = new ArraySegment<int>(indices, indicesStart, indicesLength).ToArray();
            if (triangles.Max() >= Math.Min(buffer.Length / layout.Sum(each => BytesOf(each)), indexFormat == IndexFormat.UInt16 ? 65536 : int.MaxValue))
            {
                throw new ArgumentException("indices");
            }
        }

        static int BytesOf(VertexAttributeDescriptor each) =>
            each.dimension * (each.format == VertexAttributeFormat.Float32 ? 4 : each.format == VertexAttributeFormat.Float16 ? 2 : 1);

        Vector3[] Vectors(VertexAttribute wanted) => Values(wanted).Select(each => new Vector3(each.x, each.y, each.z)).ToArray();

        IEnumerable<Vector4> Values(VertexAttribute wanted)
        {
            int stride = layout.Sum(each => BytesOf(each));
            foreach (VertexAttributeDescriptor found in layout.Where(each => each.attribute == wanted))
            {
                for (int at = layout.TakeWhile(each => each.attribute != wanted).Sum(each => BytesOf(each)); at < buffer.Length; at += stride)
                {
                    Func<int, float> part = i => i >= found.dimension ? 0
                        : found.format == VertexAttributeFormat.Float32 ? BitConverter.ToSingle(buffer, at + 4 * i)
                        : found.format == VertexAttributeFormat.Float16 ? Mathf.HalfToFloat(BitConverter.ToUInt16(buffer, at + 2 * i))
                        : found.format == VertexAttributeFormat.SNorm8 ? (sbyte)buffer[at + i] / 127f : buffer[at + i] / 255f;
                    yield return new Vector4(part(0), part(1), part(2), part(3));
                }
            }
        }
    }
}
