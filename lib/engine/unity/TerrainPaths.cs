// On the prefab's root, if the terrain has roads, rivers or pads.

using System;
using System.Linq;
using UnityEngine;

namespace Terrabake
{
    public class TerrainPaths : MonoBehaviour
    {
        /// <summary>A road's middle, a river's surface from its source on, or a pad's outline, in the terrain's own space.</summary>
        [Serializable]
        public class Path
        {
            public string name, kind;
            public float width;
            public Vector3[] points;
            /// <summary>The two ends of each gap over a river.</summary>
            public Vector3[] bridges;
        }

        public Path[] paths;

        /// <summary>From the text of paths.json.</summary>
        public void Read(string text)
        {
            paths = Json.Parse(text)["paths"].Items.Select(path => new Path
            {
                name = path["name"].Text,
                kind = path["kind"].Text,
                width = (float)path["width_m"].Number,
                points = path["points_m"].Items.Select(InUnity).ToArray(),
                bridges = path["bridges"].Items.SelectMany(bridge => bridge.Items).Select(InUnity).ToArray()
            }).ToArray();
        }

        static Vector3 InUnity(Json point) => new Vector3(-point.Vector.x, point.Vector.y, point.Vector.z);
    }
}
