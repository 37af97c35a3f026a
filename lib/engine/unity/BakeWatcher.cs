// Sets the project's bakes up whenever one of them or the render pipeline has changed.

using System.Linq;
using UnityEditor;

namespace Terrabake
{
    internal class BakeWatcher : AssetPostprocessor
    {
        static string seenPipeline;
        static bool isDue;

        [InitializeOnLoadMethod]
        static void Start()
        {
            seenPipeline = TerrainPrefab.Pipeline;
            EditorApplication.update += Tick;
        }

        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom, bool didDomainReload)
        {
            isDue |= didDomainReload || imported.Concat(deleted).Concat(moved).Any(Bake.IsMarker);
        }

        static void Tick()
        {
            // In Play mode, the scripts would start on the half-made prefab, and the game would lose its materials' values.
            if (EditorApplication.isPlayingOrWillChangePlaymode || EditorApplication.isPlaying ||
                EditorApplication.isCompiling || EditorApplication.isUpdating)
            {
                return;
            }
            if (isDue || TerrainPrefab.Pipeline != seenPipeline)
            {
                seenPipeline = TerrainPrefab.Pipeline;
                isDue = false;
                Batch.SetUpStale();
            }
        }
    }
}
