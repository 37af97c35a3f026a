// Plays the ground and the grass of a bake on a platform, which are its first two arguments. Each further one is
// ask:X,Y,Z for the ground's answers, grass:X,Y,Z for the tufts around a camera, or stand:X,Y,Z for the colliders.
// It also prints the start of each path.

using System;
using System.Collections.Generic;
using System.Linq;
using Terrabake;
using UnityEngine;
using UnityEngine.Rendering;

static class Level
{
    static readonly List<string> Frame = new List<string>();

    static void Draw(Mesh mesh, Material material, Matrix4x4[] matrices, MaterialPropertyBlock properties, ShadowCastingMode casting)
    {
        // Only the first of each batch.
        for (int i = 0; i < matrices.Length && i < 32; ++i)
        {
            Frame.Add($"{mesh.name} {Project.Text(matrices[i].MultiplyPoint3x4(new Vector3()) - Project.Moved)} " +
                      $"{Bytes(properties.GetVectorArray("_Form")[i], 2)} {Bytes(properties.GetVectorArray("_Look")[i], 4)}");
        }
    }

    static string Bytes(Vector4 parts, int count) => string.Join(" ", new[] { parts.x, parts.y, parts.z, parts.w }.Take(count).Select(part => Math.Round(255 * part)));

    // Frames enough for a subtree, an archive's index and a file to come, one after another.
    static void Show(Component script)
    {
        int frames = 0;
        Project.Until(() =>
        {
            Frame.Clear();
            Project.Call(script, "Update");
            return ++frames > (Application.streamingAssetsPath.StartsWith("http") && !Application.isEditor ? 20 : 0);
        });
        Frame.ForEach(Console.WriteLine);
    }

    static void Main(string[] arguments)
    {
        AppDomain.CurrentDomain.SetData("instances", (Action<Mesh, Material, Matrix4x4[], MaterialPropertyBlock, ShadowCastingMode>)Draw);
        GameObject root = Project.Open(arguments[0], arguments[1]);
        TerrainGround ground = root.GetComponents<TerrainGround>().Single();
        var camera = new GameObject("Camera").AddComponent<Camera>();
        AppDomain.CurrentDomain.SetData("camera", camera);
        var landscape = root.AddComponent<TerrainLandscape>();
        landscape.materials = new Material[0];
        landscape.tuft = new Mesh { name = "tuft" };
        Project.Call(landscape, "Awake");
        var paths = root.AddComponent<TerrainPaths>();
        paths.Read(System.IO.File.ReadAllText(arguments[0] + "/paths.json"));
        foreach (TerrainPaths.Path path in paths.paths)
        {
            Console.WriteLine($"{path.name} {path.width} {string.Join(" ", path.points.Take(1).Concat(path.bridges).Select(Project.Text))}");
        }
        foreach (string[] step in arguments.Skip(2).Select(text => text.Split(':')))
        {
            Vector3 place = camera.transform.position = Project.InWorld(step[1]);
            if (step[0] == "ask")
            {
                int waited = Project.Until(() => ground.LoadGround(place));
                Console.WriteLine($"answer {ground.HeightAt(place) - Project.Moved.y:R} {Project.Text(ground.NormalAt(place))} {ground.LayerAt(place)} {waited}");
            }
            else if (step[0] == "grass")
            {
                Show(landscape);
            }
            else
            {
                var added = new List<Component>();
                AppDomain.CurrentDomain.SetData("added", added);
                TerrainCollision collision = root.GetComponents<TerrainCollision>().Single();
                Project.Until(() => { collision.LoadNow(); return collision.IsComplete; });
                added.OfType<MeshCollider>().ToList().ForEach(each => Console.WriteLine("collider " + each.sharedMesh.name));
                added.OfType<CapsuleCollider>().ToList().ForEach(each => Console.WriteLine($"capsule {each.radius} {each.height}"));
                camera.transform.position += new Vector3(0, 0, 1000);
                collision.LoadNow();
            }
        }
    }
}
