// The instances of one file of a scattered model, by cells, in the prefab's own space.

using System;
using System.IO;
using UnityEngine;

namespace Terrabake
{
    internal class ScatterBlock
    {
        /// <summary>Its box is its square, and the heights of its instances' feet.</summary>
        public class Cell
        {
            public ScatterBlock Block;
            public Vector3 Low, High;
            public int Start, Count;
            /// <summary>CardBatch keeps the cell's vertices here.</summary>
            public CardBatch.Vertex[] Cards;

            Matrix4x4[] matrices;

            public Matrix4x4[] Matrices => matrices ?? (matrices = Decoded());

            public float DistanceTo(Vector3 eye) => Vector3.Distance(eye, Vector3.Min(Vector3.Max(eye, Low), High));

            public Matrix4x4 MatrixOf(int instance) => Block.MatrixAt(Start + RecordBytes * instance);

            /// <summary>The four bytes that tell the impostor's shader how the instance is thinned out.</summary>
            public uint FarOf(int instance) => BitConverter.ToUInt32(Block.data, Start + RecordBytes * instance + LastByte);

            /// <summary>How many of the first instances are still drawn at this many times the distance where thinning starts.</summary>
            public int CountAt(float ratio)
            {
                double ended = ratio <= 1 ? -1 : Math.Min(16 * Math.Log(ratio, 2), 254);
                int low = 0;
                for (int high = Count; low < high;)
                {
                    int middle = (low + high) / 2;
                    if (Block.data[Start + RecordBytes * middle + LastByte] > ended)
                    {
                        low = middle + 1;
                    }
                    else
                    {
                        high = middle;
                    }
                }
                return low;
            }

            Matrix4x4[] Decoded()
            {
                var all = new Matrix4x4[Count];
                for (int i = 0; i < Count; ++i)
                {
                    all[i] = MatrixOf(i);
                }
                return all;
            }
        }

        public const int CellsASide = 8;

        const int Mark = 0x43534254, Version = 2, HeadBytes = 776, RecordBytes = 20, LastByte = 16;

        /// <summary>Row by row.</summary>
        public readonly Cell[] Cells = new Cell[CellsASide * CellsASide];

        readonly int blockX, blockZ;
        readonly float size;
        readonly byte[] data;

        public ScatterBlock(int x, int z, float metres, byte[] file)
        {
            if (file.Length < HeadBytes || BitConverter.ToInt32(file, 0) != Mark || BitConverter.ToInt32(file, 4) != Version)
            {
                throw new InvalidDataException("it holds no instances of this release; bake the terrain again");
            }
            blockX = x;
            blockZ = z;
            size = metres;
            data = file;
            float side = size / CellsASide;
            long end = HeadBytes;
            for (int i = 0, at = 8; i < Cells.Length; ++i, at += 12)
            {
                // glTFast negates x.
                var low = new Vector3(-(CellsASide * x + i % CellsASide + 1) * side, BitConverter.ToSingle(file, at + 4), (CellsASide * z + i / CellsASide) * side);
                var high = new Vector3(low.x + side, BitConverter.ToSingle(file, at + 8), low.z + side);
                Cells[i] = new Cell { Block = this, Low = low, High = high, Start = (int)end, Count = BitConverter.ToInt32(file, at) };
                end += (long)RecordBytes * BitConverter.ToUInt32(file, at);
            }
            if (end != file.Length)
            {
                throw new InvalidDataException("it is not as long as its cells say");
            }
        }

        Matrix4x4 MatrixAt(int at)
        {
            float scale = BitConverter.ToSingle(data, at + 8);
            // With x negated, it turns the other way.
            double turn = BitConverter.ToUInt16(data, at + 12) * Math.PI / -32768;
            float cos = (float)Math.Cos(turn), sin = (float)Math.Sin(turn);
            var up = new Vector3((sbyte)data[at + 14] / -127f, 0, (sbyte)data[at + 15] / 127f);
            up.y = (float)Math.Sqrt(Math.Max(1 - up.x * up.x - up.z * up.z, 0));
            var foot = new Vector4((float)(-(blockX + BitConverter.ToUInt16(data, at) / 65536.0) * size), BitConverter.ToSingle(data, at + 4),
                                   (float)((blockZ + BitConverter.ToUInt16(data, at + 2) / 65536.0) * size), 1);
            return new Matrix4x4(Tilted(cos, -sin, up) * scale, up * scale, Tilted(sin, cos, up) * scale, foot);
        }

        // Where the shortest turn from y to `up` takes a level direction.
        static Vector3 Tilted(float x, float z, Vector3 up)
        {
            float along = x * up.x + z * up.z;
            return new Vector3(x - up.x * along / (1 + up.y), -along, z - up.z * along / (1 + up.y));
        }
    }
}
