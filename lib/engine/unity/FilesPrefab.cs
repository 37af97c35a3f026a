// Lets a prefab read its bake's files, and puts those of an --hlod bake into a player's StreamingAssets.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.Build;
using UnityEngine;

namespace Terrabake
{
    internal class FilesPrefab : BuildPlayerProcessor
    {
#pragma warning disable 649 // JsonUtility sets the fields.
        [Serializable] class Settings { public float pixel_error; }
        [Serializable] class Manifest { public Settings settings; public string[] files; }
#pragma warning restore 649

        // The files that TerrainFiles reads.
        static readonly Regex Wanted = new Regex(@"^(archives/\w+\@ARCHIVE_ENDING@|tiles/\w+\.(glb|json|png)|(layers/|grass/?|chunks/|scatter/)\w*\.bytes)$");

        static Manifest ManifestOf(Bake bake) => JsonUtility.FromJson<Manifest>(File.ReadAllText(bake.Folder + "/manifest.json"));

        static IEnumerable<string> FilesOf(Bake bake) => ManifestOf(bake).files.Where(file => Wanted.IsMatch(file));

        // A folder's own name may not suit a URL.
        static string StreamingFolder(Bake bake) => "terrabake/" + AssetDatabase.AssetPathToGUID(bake.Folder);

        /// <summary>The materials are by name.</summary>
        public static void AddFiles(GameObject root, Bake bake, Dictionary<string, Material> materials)
        {
            var files = root.AddComponent<TerrainFiles>();
            files.listing = TerrainPrefab.Load<TextAsset>(bake.Folder + (bake.has_tiles ? "/tileset.json" : "/manifest.json"));
            if (!bake.has_tiles)
            {
                files.assets = FilesOf(bake).Select(file => TerrainPrefab.Load<TextAsset>($"{bake.Folder}/{file}")).ToArray();
                return;
            }
            foreach (string missing in FilesOf(bake).Select(file => $"{bake.Folder}/{file}").Where(path => !File.Exists(path)))
            {
                throw new FileNotFoundException($"{missing} is missing; bake the terrain again.");
            }
            files.editorFolder = bake.Folder;
            files.streamingFolder = StreamingFolder(bake);
            var tiles = root.AddComponent<TerrainTiles>();
            tiles.pixelError = ManifestOf(bake).settings.pixel_error;
            tiles.castsShadows = !bake.has_horizon;
            tiles.materialNames = materials.Keys.ToArray();
            tiles.materials = materials.Values.ToArray();
        }

        // Of every bake, since a game may load a prefab that no scene refers to.
        public override void PrepareForBuild(BuildPlayerContext context)
        {
            foreach (Bake bake in Batch.Markers().Select(Bake.Read).Where(each => each.has_tiles))
            {
                string folder = StreamingFolder(bake);
                foreach (string file in FilesOf(bake))
                {
                    context.AddAdditionalPathToStreamingAssets($"{bake.Folder}/{file}", $"{folder}/{file}");
                }
            }
        }
    }
}
