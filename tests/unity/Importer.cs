// In the place of glTFast, for files of one mesh and for models, and of Unity's own importers.

using System;
using System.IO;
using System.Linq;
using System.Text;
using UnityEngine;

static class Importer
{
#pragma warning disable 649 // JsonUtility sets the fields.
    class Attributes { public int POSITION, NORMAL, TEXCOORD_0 = -1, TEXCOORD_1 = -1; }
    class Primitive { public Attributes attributes; public int indices, material; }
    class Named { public string name; public Primitive[] primitives; }
    class View { public int byteOffset; }
    class Accessor { public int bufferView, byteOffset, count, componentType; }
    class Gltf { public Named[] meshes, materials; public Accessor[] accessors; public View[] bufferViews; }
#pragma warning restore 649

    static T[] Elements<T>(byte[] file, Gltf gltf, int index, int size, Func<int, T> read)
    {
        Accessor accessor = gltf.accessors[index];
        int start = 28 + BitConverter.ToInt32(file, 12) + gltf.bufferViews[accessor.bufferView].byteOffset + accessor.byteOffset;
        return Enumerable.Range(0, accessor.count).Select(i => read(start + i * size)).ToArray();
    }

    // It negates x and flips v, and stops at the first set of UVs that is missing.
    static Mesh MeshOf(byte[] file, Gltf gltf, string name, Primitive primitive)
    {
        Func<int, float> single = at => BitConverter.ToSingle(file, at);
        Func<int, Vector3> vector = at => new Vector3(-single(at), single(at + 4), single(at + 8));
        bool isShort = gltf.accessors[primitive.indices].componentType == 5123;
        Attributes attributes = primitive.attributes;
        return new Mesh
        {
            name = name,
            vertices = Elements(file, gltf, attributes.POSITION, 12, vector),
            normals = Elements(file, gltf, attributes.NORMAL, 12, vector),
            uv2 = attributes.TEXCOORD_0 < 0 || attributes.TEXCOORD_1 < 0 ? new Vector2[0]
                : Elements(file, gltf, attributes.TEXCOORD_1, 8, at => new Vector2(single(at), 1 - single(at + 4))),
            triangles = Elements(file, gltf, primitive.indices, isShort ? 2 : 4, at => isShort ? BitConverter.ToUInt16(file, at) : BitConverter.ToInt32(file, at))
        };
    }

    // An object for each primitive, whose mesh and material have the file's names.
    static GameObject Model(byte[] file, Gltf gltf)
    {
        AppDomain.CurrentDomain.SetData("nodes", gltf.meshes.SelectMany(mesh => mesh.primitives.Select(primitive =>
        {
            var node = new GameObject(mesh.name);
            node.AddComponent<MeshFilter>().sharedMesh = MeshOf(file, gltf, mesh.name, primitive);
            node.AddComponent<MeshRenderer>().sharedMaterials = new[] { new Material((Shader)null) { name = gltf.materials[primitive.material].name } };
            return node;
        })).ToArray());
        return new GameObject("model");
    }

    public static UnityEngine.Object Import(string path)
    {
        if (!File.Exists(path) || path.EndsWith(".bytes") || path.EndsWith(".json"))
        {
            return File.Exists(path) ? new TextAsset(path) { name = Path.GetFileNameWithoutExtension(path) } : null;
        }
        byte[] file = File.ReadAllBytes(path);
        var gltf = JsonUtility.FromJson<Gltf>(Encoding.UTF8.GetString(file, 20, BitConverter.ToInt32(file, 12)));
        return path.Contains("/scatter/") ? (UnityEngine.Object)Model(file, gltf) : MeshOf(file, gltf, gltf.meshes[0].name, gltf.meshes[0].primitives[0]);
    }
}
