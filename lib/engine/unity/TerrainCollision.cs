// On the prefab's root, where the bake has a collision distance. It gives colliders to the chunks around the bodies.

using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Terrabake
{
    // The ground must be there before anything moves.
    [DefaultExecutionOrder(-1000)]
    public class TerrainCollision : MonoBehaviour
    {
        /// <summary>How far around each body the ground has colliders, in metres.</summary>
        public float distance = 50;
        /// <summary>Without any, it is the main camera.</summary>
        public List<Transform> bodies = new List<Transform>();

        // By chunk: its object and its mesh.
        readonly Dictionary<int, UnityEngine.Object[]> colliders = new Dictionary<int, UnityEngine.Object[]>();
        readonly HashSet<int> kept = new HashSet<int>();

        /// <summary>Whether all the ground around the bodies had its colliders at the last look. From a web server, that takes a while.</summary>
        public bool IsComplete { get; private set; }

        void FixedUpdate() => LoadNow();

        /// <summary>Call it after a teleport, before that body moves.</summary>
        public void LoadNow()
        {
            var ground = GetComponent<TerrainGround>();
            kept.Clear();
            IsComplete = true;
            foreach (Transform body in bodies.Count > 0 || Camera.main == null ? bodies : new List<Transform> { Camera.main.transform })
            {
                if (body == null)
                {
                    continue;
                }
                Vector3 place = transform.InverseTransformPoint(body.position);
                // Further than they are made, so that a body on a border does not make one again and again.
                kept.UnionWith(ground.ChunksAround(place, 1.5f * distance));
                foreach (int chunk in ground.ChunksAround(place, distance).Where(each => !colliders.ContainsKey(each)))
                {
                    IsComplete &= AddCollider(ground, chunk);
                }
            }
            foreach (int chunk in colliders.Keys.Where(each => !kept.Contains(each)).ToList())
            {
                Remove(chunk);
            }
        }

        void OnDestroy() => colliders.Keys.ToList().ForEach(Remove);

        void Remove(int chunk)
        {
            foreach (UnityEngine.Object made in colliders[chunk])
            {
                Destroy(made);
            }
            colliders.Remove(chunk);
        }

        // Returns false while the chunk or the models on it are being loaded.
        bool AddCollider(TerrainGround ground, int index)
        {
            TerrainGround.Chunk chunk = ground.ChunkAt(index);
            TerrainScatter[] scatters = gameObject.GetComponents<TerrainScatter>().Where(each => each.Colliders.Exist).ToArray();
            if (chunk == null || chunk.Surface != null && !scatters.All(scatter => scatter.LoadAround(chunk.Origin, ground.chunkSize / 2)))
            {
                return false;
            }
            colliders[index] = chunk.Surface == null ? new UnityEngine.Object[0] : MakeCollider(chunk, scatters, ground.chunkSize);
            return true;
        }

        UnityEngine.Object[] MakeCollider(TerrainGround.Chunk chunk, TerrainScatter[] scatters, float size)
        {
            var child = new GameObject(chunk.Name) { layer = gameObject.layer };
            Vector3 origin = chunk.Origin;
            child.transform.SetParent(transform, false);
            child.transform.localPosition = origin;
            var mesh = new Mesh { name = chunk.Name, indexFormat = IndexFormat.UInt32, vertices = chunk.Surface.Positions, triangles = chunk.Surface.Indices };
            child.AddComponent<MeshCollider>().sharedMesh = mesh;
            foreach (TerrainScatter scatter in scatters)
            {
                foreach (Matrix4x4 instance in scatter.InstancesAround(origin, size / 2))
                {
                    scatter.Colliders.Add(child, origin, instance);
                }
            }
            return new UnityEngine.Object[] { child, mesh };
        }
    }
}
