// The part of UnityEngine that the scripts use. Each signature is that of Unity's C# reference source, 2021.3 and 6000.
// An extern member can only be compiled against; those with a body are what the programs in this folder run.

#pragma warning disable 67, 626, 660, 661, 824
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public Vector3 normalized => this / magnitude;
        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
        public static Vector3 Cross(Vector3 lhs, Vector3 rhs) =>
            new Vector3(lhs.y * rhs.z - lhs.z * rhs.y, lhs.z * rhs.x - lhs.x * rhs.z, lhs.x * rhs.y - lhs.y * rhs.x);
        public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;
        public static Vector3 Lerp(Vector3 a, Vector3 b, float t) =>
            new Vector3(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t);
        public static Vector3 Max(Vector3 lhs, Vector3 rhs) => new Vector3(Math.Max(lhs.x, rhs.x), Math.Max(lhs.y, rhs.y), Math.Max(lhs.z, rhs.z));
        public static Vector3 Min(Vector3 lhs, Vector3 rhs) => new Vector3(Math.Min(lhs.x, rhs.x), Math.Min(lhs.y, rhs.y), Math.Min(lhs.z, rhs.z));
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
        public static Vector3 operator /(Vector3 a, float d) => new Vector3(a.x / d, a.y / d, a.z / d);
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        public static Vector4 operator /(Vector4 a, float d) => new Vector4(a.x / d, a.y / d, a.z / d, a.w / d);
        public static implicit operator Vector4(Vector3 v) => new Vector4 { x = v.x, y = v.y, z = v.z };
    }

    // Without its last row.
    public struct Matrix4x4
    {
        public float m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23;

        public Matrix4x4(Vector4 column0, Vector4 column1, Vector4 column2, Vector4 column3)
        {
            m00 = column0.x; m10 = column0.y; m20 = column0.z;
            m01 = column1.x; m11 = column1.y; m21 = column1.z;
            m02 = column2.x; m12 = column2.y; m22 = column2.z;
            m03 = column3.x; m13 = column3.y; m23 = column3.z;
        }

        public Vector3 MultiplyPoint3x4(Vector3 point) => MultiplyVector(point) + new Vector3(m03, m13, m23);
        public Vector3 MultiplyVector(Vector3 vector) =>
            new Vector3(m00, m10, m20) * vector.x + new Vector3(m01, m11, m21) * vector.y + new Vector3(m02, m12, m22) * vector.z;
        public static Matrix4x4 Translate(Vector3 vector) => new Matrix4x4(new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1), vector);
        public static Matrix4x4 operator *(Matrix4x4 lhs, Matrix4x4 rhs) => new Matrix4x4(
            lhs.MultiplyVector(new Vector3(rhs.m00, rhs.m10, rhs.m20)), lhs.MultiplyVector(new Vector3(rhs.m01, rhs.m11, rhs.m21)),
            lhs.MultiplyVector(new Vector3(rhs.m02, rhs.m12, rhs.m22)), lhs.MultiplyPoint3x4(new Vector3(rhs.m03, rhs.m13, rhs.m23)));
    }

    // Here it is the axes that it turns z and y to.
    public struct Quaternion
    {
        Vector3 ahead, up;

        public static Quaternion LookRotation(Vector3 forward, Vector3 upwards) => new Quaternion { ahead = forward.normalized, up = upwards.normalized };
        public static Vector3 operator *(Quaternion rotation, Vector3 point) =>
            Vector3.Cross(rotation.up, rotation.ahead) * point.x + rotation.up * point.y + rotation.ahead * point.z;
    }

    public struct Mathf
    {
        public const float Deg2Rad = (float)Math.PI / 180;
        public static float Abs(float f) => Math.Abs(f);
        public static float Clamp(float value, float min, float max) => Math.Min(Math.Max(value, min), max);
        // Here what is too small for a normal half is 0.
        public static ushort FloatToHalf(float val)
        {
            int bits = BitConverter.ToInt32(BitConverter.GetBytes(val), 0);
            return (ushort)(bits >> 16 & 0x8000 | Math.Max(((bits & int.MaxValue) + 0x1000 >> 13) - (112 << 10), 0));
        }
        public static float HalfToFloat(ushort val) =>
            (val >> 10 & 31) == 0 ? 0 : (float)((1 - 2 * (val >> 15)) * (1 + (val & 1023) / 1024.0) * Math.Pow(2, (val >> 10 & 31) - 15));
        public static float Max(float a, float b) => Math.Max(a, b);
        public static extern float Max(params float[] values);
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Pow(float f, float p) => (float)Math.Pow(f, p);
        public static extern int RoundToInt(float f);
        public static extern float Tan(float f);
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) { this.center = center; this.size = size; }
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
    }

    public struct Color
    {
        public float r, g, b, a;
    }

    public struct Color32 { public extern Color32(byte r, byte g, byte b, byte a); }
    public struct LOD { public extern LOD(float screenRelativeTransitionHeight, Renderer[] renderers); }

    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public sealed class ExecuteAlways : Attribute { }
    public sealed class HideInInspector : Attribute { }

    [Flags] public enum CameraType { Game = 1, Preview = 4 }
    public enum FilterMode { Point, Trilinear }
    [Flags] public enum HideFlags { HideAndDontSave = 61 }
    public enum TextureFormat { RGBA32 }
    public enum TextureWrapMode { Repeat, Clamp }

    public class Object
    {
        public string name { get; set; }
        public HideFlags hideFlags { get; set; }
        public static void Destroy(Object obj) => DestroyImmediate(obj);
        public static void DestroyImmediate(Object obj) => Console.WriteLine("destroy " + obj.name);
    }

    public sealed class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();

        public GameObject(string name) { this.name = name; }
        public int layer { get; set; }
        public Transform transform { get; } = (Transform)Activator.CreateInstance(typeof(Transform), true);
        public extern Component AddComponent(Type componentType);
        public T[] GetComponents<T>() => components.OfType<T>().ToArray();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => ((GameObject[])AppDomain.CurrentDomain.GetData("nodes")).SelectMany(node => node.GetComponents<T>()).ToArray();

        public T AddComponent<T>() where T : Component
        {
            var component = Activator.CreateInstance<T>();
            component.Join(this);
            components.Add(component);
            ((List<Component>)AppDomain.CurrentDomain.GetData("added"))?.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; private set; }
        public Transform transform { get; private set; }
        public T GetComponent<T>() => gameObject.GetComponents<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>(bool includeInactive) => (T[])AppDomain.CurrentDomain.GetData("children");
        public extern void SendMessage(string methodName, object value);
        internal void Join(GameObject owner) { gameObject = owner; transform = owner.transform; }
    }

    public class Transform : Component
    {
        protected Transform() { }
        public Vector3 forward { get; set; }
        public bool hasChanged { get; set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; }
        public Vector3 localScale { get; set; }
        public Matrix4x4 localToWorldMatrix => Matrix4x4.Translate(position);
        public Vector3 lossyScale => new Vector3(1, 1, 1);
        public Transform parent { get; set; }
        public Vector3 position { get; set; }
        public Vector3 InverseTransformDirection(Vector3 direction) => direction;
        public Vector3 TransformDirection(Vector3 direction) => direction;
        public Vector3 InverseTransformPoint(Vector3 position) => position - this.position;
        public void SetParent(Transform p) => parent = p;
        public void SetParent(Transform parent, bool worldPositionStays) => this.parent = parent;
        public Vector3 TransformPoint(Vector3 position) => position + this.position;
    }

    public class Behaviour : Component { public bool isActiveAndEnabled => true; }
    public class MonoBehaviour : Behaviour { }

    public sealed class Camera : Behaviour
    {
        public delegate void CameraCallback(Camera cam);
        public static CameraCallback onPreCull;
        public static Camera main => (Camera)AppDomain.CurrentDomain.GetData("camera");
        public CameraType cameraType { get; set; }
        public bool orthographic { get; set; }
        public Matrix4x4 projectionMatrix { get; set; }
    }

    public class Collider : Component { }
    public class MeshCollider : Collider { public bool convex { get; set; } public Mesh sharedMesh { get; set; } }
    public class BoxCollider : Collider { public Vector3 center { get; set; } public Vector3 size { get; set; } }
    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float height { get; set; }
        public float radius { get; set; }
    }

    public class Renderer : Component
    {
        public extern Rendering.ShadowCastingMode shadowCastingMode { get; set; }
        public extern Material sharedMaterial { get; set; }
        public Material[] sharedMaterials { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public sealed class Light : Behaviour
    {
        public Color color { get; set; }
        public float intensity { get; set; }
    }

    public class LODGroup : Component
    {
        public float size { get; set; }
        public extern void RecalculateBounds();
        public extern void SetLODs(LOD[] lods);
    }

    public class ScriptableObject : Object { }

    public sealed class Shader : Object { }

    public class Texture : Object
    {
        public FilterMode filterMode { get; set; }
        public virtual int height { get; set; }
        public virtual int width { get; set; }
        public TextureWrapMode wrapMode { get; set; }
    }

    public static class ImageConversion
    {
        public static bool LoadImage(this Texture2D tex, byte[] data, bool markNonReadable)
        {
            tex.width = tex.height = data[18] << 8 | data[19];
            return data[1] == 'P';
        }
    }

    public sealed class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) { }
        public void Apply(bool updateMipmaps) { }
        public void SetPixels32(Color32[] colors) { }
    }

    public class TextAsset : Object
    {
        // Here it is made from the path of its file.
        readonly string path;

        public TextAsset(string text) { path = text; }
        public byte[] bytes => System.IO.File.ReadAllBytes(path);
        public string text => System.IO.File.ReadAllText(path);
    }

    public class Material : Object
    {
        readonly Dictionary<string, Vector4> vectors = new Dictionary<string, Vector4>();

        public Material(Shader shader) { }
        public Material(Material source) { }
        public bool enableInstancing { get; set; }
        public Shader shader { get; set; }
        public void CopyPropertiesFromMaterial(Material mat) { }
        public Vector4 GetVector(string name) => vectors[name];
        public extern bool HasProperty(string name);
        public extern void SetTexture(string name, Texture value);
        public void SetVector(string name, Vector4 value) => vectors[name] = value;
    }

    public sealed class MaterialPropertyBlock
    {
        readonly Dictionary<string, object> values = new Dictionary<string, object>();

        public void Clear() => values.Clear();
        public float GetFloat(string name) => (float)values[name];
        public Texture GetTexture(string name) => values.ContainsKey(name) ? (Texture)values[name] : null;
        public Vector4 GetVector(string name) => (Vector4)values[name];
        public Vector4[] GetVectorArray(string name) => (Vector4[])values[name];
        public void SetFloat(string name, float value) => values[name] = value;
        public void SetTexture(string name, Texture value) => values[name] = value;
        public void SetVector(string name, Vector4 value) => values[name] = value;
        public void SetVectorArray(string name, Vector4[] values) => this.values[name] = values;
    }

    public class Application
    {
        static string Platform => (string)AppDomain.CurrentDomain.GetData("platform");

        public static bool isEditor => Platform == "editor";
        public static bool isPlaying => !isEditor;
        public static string streamingAssetsPath =>
            Platform == "desktop" ? "StreamingAssets" : Platform == "android" ? "jar:file:///game.apk!/assets" : "https://game.invalid/StreamingAssets";
    }

    public class Time { public static float realtimeSinceStartup => (float?)AppDomain.CurrentDomain.GetData("time") ?? 0; }
    public sealed class QualitySettings : Object { public static float lodBias { get; set; } }
    public sealed class RenderSettings : Object { public static Light sun { get; set; } }
    public static class JsonUtility { public static T FromJson<T>(string json) => (T)new JsonReader(json).Read(typeof(T)); }

    public class Debug
    {
        public static void LogError(object message) => Console.Error.WriteLine(message);
        public static void LogWarning(object message) => Console.WriteLine("warning " + message);
    }

    public class Graphics
    {
        public static void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int layer, Camera camera, int submeshIndex,
            MaterialPropertyBlock properties, bool castShadows) =>
            ((Action<Mesh, Matrix4x4, Material, MaterialPropertyBlock, bool>)AppDomain.CurrentDomain.GetData("draw"))(mesh, matrix, material, properties, castShadows);
        public static void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int layer, Camera camera, int submeshIndex,
            MaterialPropertyBlock properties, Rendering.ShadowCastingMode castShadows, bool receiveShadows, Transform probeAnchor, bool useLightProbes) =>
            Tell("cards", mesh, material, new[] { matrix }, properties, castShadows);
        public static void DrawMeshInstanced(Mesh mesh, int submeshIndex, Material material, Matrix4x4[] matrices,
            int count, MaterialPropertyBlock properties, Rendering.ShadowCastingMode castShadows, bool receiveShadows, int layer) =>
            Tell("instances", mesh, material, matrices.Take(count).ToArray(), properties, castShadows);

        static void Tell(string listener, Mesh mesh, Material material, Matrix4x4[] matrices, MaterialPropertyBlock properties, Rendering.ShadowCastingMode casting) =>
            ((Action<Mesh, Material, Matrix4x4[], MaterialPropertyBlock, Rendering.ShadowCastingMode>)AppDomain.CurrentDomain.GetData(listener))(
                mesh, material, matrices, properties, casting);
    }
}

namespace UnityEngine.Rendering
{
    public enum ShadowCastingMode { Off, On, TwoSided, ShadowsOnly }
    public abstract class RenderPipelineAsset : ScriptableObject { }
    public struct ScriptableRenderContext { }
    public static class RenderPipelineManager { public static event Action<ScriptableRenderContext, Camera> beginCameraRendering; }

    public sealed class GraphicsSettings : Object
    {
        public static RenderPipelineAsset currentRenderPipeline => (RenderPipelineAsset)AppDomain.CurrentDomain.GetData("pipeline");
        public static bool lightsUseLinearIntensity { get; set; }
    }
}
