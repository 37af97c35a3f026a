// Plays the first model of a bake on a platform, which are its first two arguments. Each further one is look:X,Y,Z:LENS for what
// a camera there draws once all has come, glance:X,Y,Z:LENS for that without waiting, or stand:X,Y,Z for the colliders.
// The lens is the projection's m11, or 0 for a parallel view.

using System;
using System.Collections.Generic;
using System.Linq;
using Terrabake;
using UnityEngine;
using UnityEngine.Rendering;

static class Forest
{
    // Each is printed once the last frame is known.
    static readonly List<Action> Calls = new List<Action>();

    static Vector3 Xyz(Vector4 parts) => new Vector3(parts.x, parts.y, parts.z);

    // With x negated, the instance's own x runs the other way too.
    static string Text(Vector3 foot, Vector3 up, Vector3 across) => $"{Project.Text(foot - Project.Moved)} {Project.Text(up)} {Project.Text(across * -1)}";

    static void PrintCall(Mesh mesh, Material material, MaterialPropertyBlock properties, ShadowCastingMode casting, int instances)
    {
        Console.WriteLine($"call {mesh.name} {material.name} {casting} {instances}");
        Vector4 detail = properties.GetVector("u_detail");
        Console.WriteLine($"uniforms {Project.Text(Xyz(properties.GetVector("u_viewer")) - Xyz(properties.GetVector("u_terrain_position")))} {detail.x:R} {detail.y:R} {detail.z:R}");
    }

    static void DrawMeshes(Mesh mesh, Material material, Matrix4x4[] matrices, MaterialPropertyBlock properties, ShadowCastingMode casting) => Calls.Add(() =>
    {
        PrintCall(mesh, material, properties, casting, matrices.Length);
        Matrix4x4 one = matrices.Last();
        Console.WriteLine("mesh " + Text(one.MultiplyPoint3x4(new Vector3()), one.MultiplyVector(new Vector3(0, 1, 0)), one.MultiplyVector(new Vector3(1, 0, 0))));
    });

    // As the shader reads them.
    static void DrawCards(Mesh mesh, Material material, Matrix4x4[] matrices, MaterialPropertyBlock properties, ShadowCastingMode casting) => Calls.Add(() =>
    {
        int[] corners = mesh.triangles;
        PrintCall(mesh, material, properties, casting, corners.Length / 6);
        List<Vector4> across = new List<Vector4>(), up = new List<Vector4>();
        mesh.GetUVs(0, across);
        mesh.GetUVs(1, up);
        Vector3[] feet = mesh.vertices;
        Color[] far = mesh.colors;
        Vector4[] quad = properties.GetVectorArray("u_corners");
        if (feet.Any(foot => Vector3.Distance(foot, Vector3.Min(Vector3.Max(foot, mesh.bounds.center - mesh.bounds.size / 2), mesh.bounds.center + mesh.bounds.size / 2)) > 0))
        {
            Console.WriteLine("warning a card is outside its mesh's bounds");
        }
        for (int first = 0; first < corners.Length; first += 6 * (corners.Length / 240 + 1))
        {
            int[] own = corners.Skip(first).Take(6).ToArray();
            Vector3[] at = own.Select(i => new Vector3(quad[(int)across[i].w].x, quad[(int)across[i].w].y, 0)).ToArray();
            float area = Math.Abs(Vector3.Cross(at[1] - at[0], at[2] - at[0]).z + Vector3.Cross(at[4] - at[3], at[5] - at[3]).z) / 2;
            int last = own.Max();
            Console.WriteLine($"{mesh.name} {Text(matrices[0].MultiplyPoint3x4(feet[last]), Xyz(up[last]), Xyz(across[last]))} " +
                              $"{far[last].r * 255} {far[last].g * 255} {far[last].b * 255} {far[last].a * 255} {own.Select(i => feet[i]).Distinct().Count()} " +
                              $"{area / (at.Max(corner => corner.x) - at.Min(corner => corner.x)) / (at.Max(corner => corner.y) - at.Min(corner => corner.y))} " +
                              $"{quad[0].z:R} {1 - quad[0].w}");
        }
    });

    // Its foot, the most corner of a box or the first point of a mesh, and 1 if its faces look outwards.
    static void PrintCollider(Collider collider)
    {
        Transform body = collider.transform;
        Func<Vector3, string> placed = point => Project.Text(body.parent.localPosition + body.localPosition + body.localRotation * point * body.localScale.y);
        var box = collider as BoxCollider;
        var shaped = collider as MeshCollider;
        if (box != null)
        {
            Console.WriteLine($"box {placed(new Vector3())} {placed(box.center + new Vector3(-box.size.x, box.size.y, box.size.z) / 2)} 1");
        }
        else if (shaped != null && shaped.gameObject.name == "Model")
        {
            Vector3[] at = shaped.sharedMesh.triangles.Select(i => shaped.sharedMesh.vertices[i]).ToArray();
            float volume = Enumerable.Range(0, at.Length / 3).Select(i => new[] { Vector3.Cross(at[3 * i], at[3 * i + 1]), at[3 * i + 2] })
                .Sum(pair => pair[0].x * pair[1].x + pair[0].y * pair[1].y + pair[0].z * pair[1].z);
            Console.WriteLine($"{(shaped.convex ? "hull" : "mesh")} {placed(new Vector3())} {placed(shaped.sharedMesh.vertices[0])} {Math.Sign(volume)}");
        }
    }

    static void Main(string[] arguments)
    {
        AppDomain.CurrentDomain.SetData("instances", (Action<Mesh, Material, Matrix4x4[], MaterialPropertyBlock, ShadowCastingMode>)DrawMeshes);
        AppDomain.CurrentDomain.SetData("cards", (Action<Mesh, Material, Matrix4x4[], MaterialPropertyBlock, ShadowCastingMode>)DrawCards);
        GameObject root = Project.Open(arguments[0], arguments[1]);
        TerrainScatter scatter = root.GetComponents<TerrainScatter>().First();
        // So it decodes one cell in a frame.
        scatter.loadMilliseconds = 0;
        Project.Call(scatter, "Start");
        var camera = new GameObject("Camera").AddComponent<Camera>();
        AppDomain.CurrentDomain.SetData("camera", camera);
        foreach (string[] step in arguments.Skip(2).Select(text => text.Split(':')))
        {
            Console.WriteLine("camera " + step[1]);
            camera.transform.position = Project.InWorld(step[1]);
            if (step[0] == "stand")
            {
                var added = new List<Component>();
                AppDomain.CurrentDomain.SetData("added", added);
                root.GetComponents<TerrainCollision>().Single().LoadNow();
                added.OfType<Collider>().ToList().ForEach(PrintCollider);
                continue;
            }
            camera.projectionMatrix = new Matrix4x4 { m11 = float.Parse(step[2]) };
            camera.orthographic = step[2] == "0";
            int waited = Project.Until(() =>
            {
                Calls.Clear();
                Project.Call(scatter, "LateUpdate");
                return scatter.IsComplete || step[0] == "glance";
            });
            Console.WriteLine($"waited {waited} {(scatter.IsComplete ? 1 : 0)}");
            Calls.ForEach(print => print());
        }
        Project.Call(scatter, "OnDestroy");
    }
}
