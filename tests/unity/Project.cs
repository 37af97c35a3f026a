// Sets a bake up as the editor would, and plays it on a platform: editor, desktop, android, web, or rangeless for a web
// server that ignores Range. All places that the tests give and get are in the terrain's own space.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor.Build;
using UnityEngine;

static class Project
{
#pragma warning disable 649 // JsonUtility sets the fields.
    class Named { public string name; }
    class Manifest { public Named[] materials; }
#pragma warning restore 649

    public static readonly Vector3 Moved = new Vector3(64, 8, -32);

    public static Vector3 InWorld(string place)
    {
        float[] at = place.Split(',').Select(float.Parse).ToArray();
        return new Vector3(-at[0], at[1], at[2]) + Moved;
    }

    public static string Text(Vector3 unity) => $"{-unity.x:R} {unity.y:R} {unity.z:R}";

    public static void Call(object script, string method) =>
        script.GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, null);

    public static void Pass(float seconds) => AppDomain.CurrentDomain.SetData("time", Time.realtimeSinceStartup + seconds);

    /// <summary>Plays frames until one returns true, and returns how many came before that.</summary>
    public static int Until(Func<bool> frame)
    {
        int frames = 0;
        for (; !frame(); ++frames)
        {
            Pass(frames < 2000 ? 0.02f : throw new TimeoutException());
        }
        return frames;
    }

    public static GameObject Open(string folder, string platform)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        AppDomain.CurrentDomain.SetData("import", (Func<string, UnityEngine.Object>)Importer.Import);
        AppDomain.CurrentDomain.SetData("platform", platform);
        Assembly editor = Assembly.LoadFrom("Terrabake.Editor.dll");
        object bake = editor.GetType("Terrabake.Bake").GetMethod("Read").Invoke(null, new object[] { folder + "/shaders/unity/terrabake.json" });
        var root = new GameObject("Terrain");
        var materials = JsonUtility.FromJson<Manifest>(File.ReadAllText(folder + "/manifest.json")).materials.ToDictionary(
            entry => entry.name, entry => new Material((Shader)null) { name = entry.name });
        Type files = editor.GetType("Terrabake.FilesPrefab");
        files.GetMethod("AddFiles").Invoke(null, new[] { root, bake, materials });
        editor.GetType("Terrabake.GroundPrefab").GetMethod("AddGround").Invoke(null, new[] { root, bake, materials });
        if (platform != "editor")
        {
            // A player has only what the build gave it.
            Directory.Delete(Directory.CreateDirectory("StreamingAssets").FullName, true);
            ((BuildPlayerProcessor)Activator.CreateInstance(files)).PrepareForBuild(new BuildPlayerContext());
            root.GetComponents<Terrabake.TerrainFiles>().Single().editorFolder = "nowhere";
        }
        root.transform.position = Moved;
        return root;
    }
}
