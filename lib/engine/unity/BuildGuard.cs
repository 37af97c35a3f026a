// Stops a build that would ship a terrain which these scripts cannot draw.

using UnityEditor.Build;
using UnityEditor.Build.Reporting;

namespace Terrabake
{
    internal class BuildGuard : IPreprocessBuildWithReport
    {
        public int callbackOrder => 0;

        public void OnPreprocessBuild(BuildReport report)
        {
            foreach (string marker in Batch.Markers())
            {
                string misfit = Bake.Read(marker).Misfit();
                if (misfit != null)
                {
                    throw new BuildFailedException($"terrabake: {misfit}");
                }
            }
        }
    }
}
