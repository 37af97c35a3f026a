// Gives an object the ground, the models and the grass of the bake that is its first argument, as the editor would. It
// prints the answers for each further one, an x,z, and then what it has around a camera at the first of those. All
// places are in the terrain's own space.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Terrabake;
using UnityEngine;

static class Level
{
    const BindingFlags Any = BindingFlags.Static | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    static readonly Vector3 Moved = new Vector3(64, 8, -32);

    static string Text(Vector3 unity) => $"{-unity.x:R} {unity.y:R} {unity.z:R}";

    static void Call(object script, string method) => script.GetType().GetMethod(method, Any).Invoke(script, null);

    static void Draw(Mesh mesh, Matrix4x4[] matrices)
    {
        foreach (Matrix4x4 matrix in matrices)
        {
            string axes = Text(matrix.MultiplyVector(new Vector3(0, 1, 0))) + " " + Text(matrix.MultiplyVector(new Vector3(-1, 0, 0)));
            Console.WriteLine($"{mesh.name} {Text(matrix.MultiplyPoint3x4(new Vector3()) - Moved)} {axes}");
        }
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        AppDomain.CurrentDomain.SetData("import", (Func<string, UnityEngine.Object>)Importer.Import);
        AppDomain.CurrentDomain.SetData("instances", (Action<Mesh, Matrix4x4[]>)Draw);
        string folder = arguments[0];
        var root = new GameObject("Terrain");
        Assembly editor = Assembly.LoadFrom("Terrabake.Editor.dll");
        editor.GetType("Terrabake.GroundPrefab").GetMethod("AddGround").Invoke(null, new object[] { root, folder });
        root.transform.position = Moved;
        TerrainGround ground = root.GetComponents<TerrainGround>().Single();
        Vector3[] places = arguments.Skip(1).Select(text => text.Split(',').Select(float.Parse).ToArray())
            .Select(at => new Vector3(-at[0], 0, at[1]) + Moved).ToArray();
        foreach (Vector3 place in places)
        {
            Console.WriteLine($"answer {ground.HeightAt(place) - Moved.y:R} {Text(ground.NormalAt(place))} {ground.LayerAt(place)}");
        }

        var camera = new GameObject("Camera").AddComponent<Camera>();
        camera.transform.position = new Vector3(places[0].x, ground.HeightAt(places[0]) + 2, places[0].z);
        AppDomain.CurrentDomain.SetData("camera", camera);
        var landscape = root.AddComponent<TerrainLandscape>();
        landscape.manifestFile = (TextAsset)Importer.Import(folder + "/manifest.json");
        editor.GetType("Terrabake.TerrainPrefab").GetMethod("AddGrassFiles").Invoke(null, new object[] { landscape, folder });
        landscape.materials = new Material[0];
        landscape.tuft = new Mesh { name = "tuft" };
        Call(landscape, "Awake");
        Call(landscape, "Update");
        Call(root.GetComponents<TerrainScatter>().Single(), "Update");
        TerrainCollision collision = root.GetComponents<TerrainCollision>().Single();
        collision.LoadNow();
        camera.transform.position += new Vector3(0, 0, 1000);
        collision.LoadNow();
    }
}
