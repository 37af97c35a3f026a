// The blocks of one scattered model that are in use. A block of level 0 has every instance of its square. One of each level
// above is twice as wide, and has those that are still drawn from so far.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Terrabake
{
    internal class ScatterBlocks
    {
        // Its block is null while the file is on its way, or cannot be read.
        class Slot { public int Level, X, Z; public ScatterBlock Block; public bool IsUsed; }

        /// <summary>The width of a block of level 0, in metres.</summary>
        public readonly float Size;

        readonly TerrainFiles files;
        readonly string stem;
        readonly int blocksX, blocksZ, archiveBlocks;
        readonly Dictionary<long, Slot> slots = new Dictionary<long, Slot>();
        readonly List<Slot> missing = new List<Slot>();

        public ScatterBlocks(TerrainFiles source, Json entry)
        {
            files = source;
            stem = Path.ChangeExtension(entry["model"].Text, null);
            Size = (float)entry["block_m"].Number;
            blocksX = entry["block_grid"][0].Int;
            blocksZ = entry["block_grid"][1].Int;
            archiveBlocks = entry["archive_blocks"].Int;
        }

        /// <summary>Counts the blocks that came later than they were first asked for.</summary>
        public int Arrivals { get; private set; }
        public bool IsComplete => missing.Count == 0;

        /// <summary>The column and the row, among all the cells of its level, of each cell that is within reach along both axes.</summary>
        public IEnumerable<int[]> PlacesAround(int level, Vector3 middle, float reach) =>
            // glTFast negates x.
            from z in Span(level, middle.z, reach, blocksZ) from x in Span(level, -middle.x, reach, blocksX) select new[] { x, z };

        /// <summary>Those of level 0, with null for each that is missing.</summary>
        public IEnumerable<ScatterBlock.Cell> CellsAround(Vector3 middle, float reach) => PlacesAround(0, middle, reach).Select(place => CellAt(0, place[0], place[1]));

        /// <summary>To the cell's square, whatever the heights.</summary>
        public float PlanDistance(int level, int x, int z, Vector3 eye)
        {
            float side = CellSize(level);
            var away = new Vector3(Mathf.Max(Mathf.Abs(-eye.x - (x + 0.5f) * side) - side / 2, 0), 0, Mathf.Max(Mathf.Abs(eye.z - (z + 0.5f) * side) - side / 2, 0));
            return away.magnitude;
        }

        /// <summary>Null if its block is missing, or off the terrain.</summary>
        public ScatterBlock.Cell CellAt(int level, int x, int z)
        {
            const int side = ScatterBlock.CellsASide;
            if (x >= CellCount(level, blocksX) || z >= CellCount(level, blocksZ))
            {
                return null;
            }
            long key = ((long)level * blocksZ + z / side) * blocksX + x / side;
            if (!slots.TryGetValue(key, out Slot slot))
            {
                slot = slots[key] = new Slot { Level = level, X = x / side, Z = z / side };
                if (!Read(slot))
                {
                    missing.Add(slot);
                }
            }
            slot.IsUsed = true;
            return slot.Block?.Cells[z % side * side + x % side];
        }

        public void RetryMissing() => Arrivals += IsComplete ? 0 : missing.RemoveAll(Read);

        /// <summary>Forgets those that have not been asked for since the last call.</summary>
        public void DropUnused()
        {
            missing.RemoveAll(slot => !slot.IsUsed);
            foreach (KeyValuePair<long, Slot> each in slots.ToList())
            {
                if (!each.Value.IsUsed)
                {
                    slots.Remove(each.Key);
                }
                each.Value.IsUsed = false;
            }
        }

        float CellSize(int level) => Size * (1 << level) / ScatterBlock.CellsASide;

        static int CellCount(int level, int blocks) => (((blocks - 1) >> level) + 1) * ScatterBlock.CellsASide;

        IEnumerable<int> Span(int level, float at, float reach, int blocks)
        {
            double side = CellSize(level);
            for (double cell = Math.Max(Math.Floor((at - reach) / side), 0); cell < CellCount(level, blocks) && cell * side <= at + reach; ++cell)
            {
                yield return (int)cell;
            }
        }

        // Returns whether it is there.
        bool Read(Slot slot)
        {
            int level = slot.Level, x = slot.X, z = slot.Z;
            string archive = archiveBlocks > 0 ? files.ArchiveName($"scatter_{(x << level) / archiveBlocks}_{(z << level) / archiveBlocks}") : null;
            string file = level > 0 ? $"{stem}_far{level}_{x}_{z}.bytes" : $"{stem}_{x}_{z}.bytes";
            slot.Block = files.Read(file, archive, bytes => new ScatterBlock(x, z, Size * (1 << level), bytes));
            return slot.Block != null;
        }
    }
}
