// Finds the project's bakes and sets them up: by itself in the editor, and on request in a batch build.

using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEngine;

namespace Terrabake
{
    /// <summary>What a bake's shaders/unity/terrabake.json holds.</summary>
    [Serializable]
    internal class Bake
    {
#pragma warning disable 649 // JsonUtility sets the fields.
        [Serializable] public class Uniform { public string material, name; public Vector3[] values; }

        public int scripts_version;
        public string stamp, landscape_class;
        public bool lightmaps, follows_sun, has_horizon, has_paths, has_tiles;
        public Vector3 origin;
        public string[] palettes;
        public Uniform[] uniforms;
#pragma warning restore 649

        public const int ScriptsVersion = @SCRIPTS_VERSION@;
        const int OldestVersion = @OLDEST_VERSION@;

        [NonSerialized] public string Folder;

        public static bool IsMarker(string path) => path.EndsWith(TerrainImport.Marker, StringComparison.Ordinal);

        public static Bake Read(string marker)
        {
            var bake = JsonUtility.FromJson<Bake>(File.ReadAllText(marker));
            bake.Folder = marker.Substring(0, marker.Length - TerrainImport.Marker.Length);
            return bake;
        }

        /// <summary>Why the project's scripts cannot draw it, or null if they can.</summary>
        public string Misfit() =>
            scripts_version < OldestVersion ? $"{Folder} is from an earlier release than the project's scripts; bake it again."
            : scripts_version > ScriptsVersion ? $"{Folder} needs newer scripts than the project's; run Terrabake.Batch.SetUp first."
            : null;
    }

    public static class Batch
    {
        /// <summary>For -executeMethod, or a build script. It makes every terrain's prefab, and throws if it cannot.</summary>
        public static void SetUp()
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode)
            {
                throw new InvalidOperationException("terrabake: a terrain cannot be set up in Play mode; leave that first.");
            }
            AssetDatabase.Refresh();
            string[] markers = Markers();
            if (markers.Length == 0)
            {
                throw new InvalidOperationException("terrabake: the project has no terrain; bake one with --engine unity.");
            }
            int failed = markers.Count(marker => !TrySetUp(marker, true));
            if (failed > 0)
            {
                throw new InvalidOperationException($"terrabake: {failed} of {markers.Length} terrains could not be set up.");
            }
        }

        internal static void SetUpStale()
        {
            foreach (string marker in Markers())
            {
                TrySetUp(marker, false);
            }
        }

        internal static string[] Markers() => AssetDatabase.GetAllAssetPaths().Where(Bake.IsMarker).ToArray();

        static bool TrySetUp(string marker, bool always)
        {
            try
            {
                Bake bake = Bake.Read(marker);
                if (bake.scripts_version > Bake.ScriptsVersion)
                {
                    Upgrade(bake);
                    return false;
                }
                if (bake.Misfit() != null)
                {
                    Debug.LogError($"terrabake: {bake.Misfit()}");
                    return false;
                }
                if (always || TerrainPrefab.IsStale(bake))
                {
                    TerrainImport.KeepOutOfBuilds(bake.Folder);
                    TerrainPrefab.Make(bake);
                }
                return true;
            }
            catch (Exception error)
            {
                Debug.LogError($"terrabake: {marker}: {error}");
                return false;
            }
        }

        static void Upgrade(Bake bake)
        {
            string home = Path.GetDirectoryName(CompilationPipeline.GetAssemblyDefinitionFilePathFromAssemblyName("Terrabake"));
            string kept = $"{home}/Version{Bake.ScriptsVersion}~";
            if (!Directory.Exists(kept))
            {
                TerrainImport.CopyFiles(home, kept);
            }
            TerrainImport.CopyFiles(bake.Folder + TerrainImport.Scripts, home);
            Debug.LogWarning($"terrabake: {home} has taken the newer scripts of {bake.Folder}, and {kept} has the old. " +
                             "A batch build must be run again.");
            AssetDatabase.Refresh();
        }
    }
}
