// The part of UnityEditor that the scripts use, in the manner of UnityEngine.cs.

#pragma warning disable 626, 824
using System;
using System.IO;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public class InitializeOnLoadMethodAttribute : Attribute { }

    [Flags] public enum StaticEditorFlags { ContributeGI = 1 }
    public enum TextureImporterCompression { Uncompressed, CompressedHQ }
    public enum TextureImporterNPOTScale { None, ToNearest }

    public sealed class AssetDatabase
    {
        public static string AssetPathToGUID(string path) => Path.GetFileName(path) + "_guid";
        public static void CreateAsset(Object asset, string path) { }
        public static string[] GetAllAssetPaths() => Directory.GetFiles("Assets", "*", SearchOption.AllDirectories);
        public static bool IsAssetImportWorkerProcess() => false;
        public static Object[] LoadAllAssetsAtPath(string assetPath) => new[] { LoadAssetAtPath<Object>(assetPath) };
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object =>
            (T)((Func<string, Object>)AppDomain.CurrentDomain.GetData("import"))(assetPath);
        public static void Refresh() { }
        public static extern void SaveAssets();
    }

    public class AssetImporter : Object
    {
        public extern string userData { get; set; }
        public static AssetImporter GetAtPath(string path) => path.EndsWith(".png") ? new TextureImporter() : null;
        public void SaveAndReimport() { }
    }

    public sealed class PluginImporter : AssetImporter
    {
        public extern void ClearSettings();
        public extern void SetCompatibleWithAnyPlatform(bool enable);
        public extern void SetCompatibleWithEditor(bool enable);
    }

    public sealed class TextureImporter : AssetImporter
    {
        public bool alphaIsTransparency { get; set; }
        public int anisoLevel { get; set; }
        public FilterMode filterMode { get; set; }
        public int maxTextureSize { get; set; }
        public bool mipmapEnabled { get; set; }
        public TextureImporterNPOTScale npotScale { get; set; }
        public bool sRGBTexture { get; set; }
        public TextureImporterCompression textureCompression { get; set; }
        public TextureWrapMode wrapMode { get; set; }
        public extern void ReadTextureSettings(TextureImporterSettings dest);
        public extern void SetTextureSettings(TextureImporterSettings src);
    }

    public enum TextureImporterShape { Texture2D = 1, Texture2DArray = 4 }

    public sealed class TextureImporterSettings
    {
        public int flipbookColumns { get; set; }
        public int flipbookRows { get; set; }
        public TextureImporterShape textureShape { get; set; }
    }

    public class AssetPostprocessor
    {
        public extern AssetImporter assetImporter { get; }
        public extern string assetPath { get; set; }
    }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction delayCall, update;
        public static bool isCompiling => false;
        public static bool isUpdating => false;
        public static bool isPlaying { get; set; }
        public static bool isPlayingOrWillChangePlaymode => isPlaying;
    }

    public class SerializedObject
    {
        public extern SerializedObject(Object obj);
        public extern bool ApplyModifiedPropertiesWithoutUndo();
        public extern SerializedProperty FindProperty(string propertyPath);
    }

    public class SerializedProperty { public extern int intValue { get; set; } }

    public class EditorUtility
    {
        public static void SetDirty(Object target) { }
    }

    public sealed class GameObjectUtility { public static extern void SetStaticEditorFlags(GameObject go, StaticEditorFlags flags); }
    public sealed class PrefabUtility { public static extern GameObject SaveAsPrefabAsset(GameObject instanceRoot, string assetPath); }
    public sealed class ShaderUtil { public static extern bool ShaderHasError(Shader shader); }
}

namespace UnityEditor.Build
{
    public class BuildFailedException : Exception { public BuildFailedException(string message) : base(message) { } }

    public abstract class BuildPlayerProcessor : IOrderedCallback
    {
        public virtual int callbackOrder => 0;
        public abstract void PrepareForBuild(BuildPlayerContext buildPlayerContext);
    }

    public sealed class BuildPlayerContext
    {
        public void AddAdditionalPathToStreamingAssets(string directoryOrFile, string pathInStreamingAssets = null)
        {
            Directory.CreateDirectory(Path.GetDirectoryName("StreamingAssets/" + pathInStreamingAssets));
            File.Copy(directoryOrFile, "StreamingAssets/" + pathInStreamingAssets);
        }
    }

    public interface IOrderedCallback { int callbackOrder { get; } }
    public interface IPreprocessBuildWithReport : IOrderedCallback { void OnPreprocessBuild(Reporting.BuildReport report); }
    namespace Reporting { public sealed class BuildReport : Object { } }
}

namespace UnityEditor.Compilation
{
    public static class CompilationPipeline
    {
        public static extern string GetAssemblyDefinitionFilePathFromAssemblyName(string assemblyName);
    }
}
