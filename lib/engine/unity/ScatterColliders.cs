// The shapes with which one scattered model stops bodies. All its instances share their meshes.

using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    internal class ScatterColliders
    {
        class Shape { public string Kind; public Vector3 Low, High; public Mesh Mesh; }

        readonly List<Shape> shapes = new List<Shape>();
        readonly float radius, height;

        public ScatterColliders(Json entry)
        {
            radius = (float)entry["collision_radius_m"].Number;
            height = (float)entry["height_m"].Number;
            foreach (Json listed in entry["colliders"].Items.Where(each => each["shape"].Text != "cylinder"))
            {
                // glTFast negates x, so each triangle runs the other way round.
                Vector3[] points = listed["points"].Items.Select(point => point.Vector).Select(point => new Vector3(-point.x, point.y, point.z)).ToArray();
                int[] triangles = listed["triangles"].Items.Select(corner => corner.Int).Reverse().ToArray();
                var shape = new Shape { Kind = listed["shape"].Text, Low = points.Aggregate(Vector3.Min), High = points.Aggregate(Vector3.Max) };
                shape.Mesh = shape.Kind == "box" ? null : new Mesh { name = shape.Kind, indexFormat = IndexFormat.UInt32, vertices = points, triangles = triangles };
                shapes.Add(shape);
            }
        }

        public bool Exist => radius > 0 || shapes.Count > 0;

        /// <summary>Gives one instance's to a chunk's object, which stands at `origin` in the prefab's own space.</summary>
        public void Add(GameObject chunk, Vector3 origin, Matrix4x4 instance)
        {
            Vector3 up = instance.MultiplyVector(new Vector3(0, 1, 0)), foot = instance.MultiplyPoint3x4(default(Vector3)) - origin;
            if (radius > 0)
            {
                var capsule = chunk.AddComponent<CapsuleCollider>();
                capsule.radius = radius * up.magnitude;
                // It reaches into the ground, so that its round foot leaves no gap.
                capsule.height = height * up.magnitude + 2 * capsule.radius;
                capsule.center = foot + new Vector3(0, capsule.height / 2 - 2 * capsule.radius, 0);
            }
            if (shapes.Count == 0)
            {
                return;
            }
            var body = new GameObject("Model") { layer = chunk.layer };
            body.transform.SetParent(chunk.transform, false);
            body.transform.localPosition = foot;
            body.transform.localRotation = Quaternion.LookRotation(instance.MultiplyVector(new Vector3(0, 0, 1)), up);
            body.transform.localScale = new Vector3(1, 1, 1) * up.magnitude;
            foreach (Shape shape in shapes)
            {
                if (shape.Kind == "box")
                {
                    var box = body.AddComponent<BoxCollider>();
                    box.center = (shape.Low + shape.High) / 2;
                    box.size = shape.High - shape.Low;
                }
                else
                {
                    var collider = body.AddComponent<MeshCollider>();
                    collider.convex = shape.Kind == "hull";
                    collider.sharedMesh = shape.Mesh;
                }
            }
        }

        public void Free()
        {
            foreach (Shape shape in shapes.Where(each => each.Mesh != null))
            {
                Object.Destroy(shape.Mesh);
            }
        }
    }
}
