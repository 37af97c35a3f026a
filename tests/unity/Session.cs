// Does in the editor what its arguments say, one after another, and prints each. All that the scripts log follows it.

using System;
using System.Reflection;
using UnityEditor;
using UnityEditor.Build;

static class Session
{
    class Urp : UnityEngine.Rendering.RenderPipelineAsset { }

    static readonly Assembly Scripts = Assembly.LoadFrom("Terrabake.Editor.dll");

    static void CallWatcher(string method, params object[] arguments) =>
        Scripts.GetType("Terrabake.BakeWatcher").GetMethod(method, BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, arguments);

    static void Main(string[] steps)
    {
        Console.SetError(Console.Out);
        var none = new string[0];
        foreach (string step in steps)
        {
            Console.WriteLine("step " + step);
            if (step == "load")
            {
                EditorApplication.update = null;
                CallWatcher("Start");
                CallWatcher("OnPostprocessAllAssets", none, none, none, none, true);
            }
            else if (step == "urp")
            {
                AppDomain.CurrentDomain.SetData("pipeline", new Urp());
            }
            else if (step == "build")
            {
                try
                {
                    ((IPreprocessBuildWithReport)Activator.CreateInstance(Scripts.GetType("Terrabake.BuildGuard"))).OnPreprocessBuild(null);
                }
                catch (BuildFailedException error)
                {
                    Console.WriteLine("failed " + error.Message);
                }
            }
            else if (step == "tick")
            {
                EditorApplication.update();
            }
            else
            {
                EditorApplication.isPlaying = step == "play";
            }
        }
    }
}
