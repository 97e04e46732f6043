// Heightforge for C#, as Unity calls a native plugin. It covers opening, changing, drawing and baking a level.
// The rest of heightforge.h can be declared in the same way.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Heightforge
{
    public sealed class LevelException : Exception
    {
        public readonly string Kind, File;
        public readonly uint Line, Column;

        internal LevelException(Native.Notice notice) : base(Native.Text(notice.Message))
        {
            Kind = Native.Text(notice.Kind);
            File = Native.Text(notice.File);
            Line = notice.Line;
            Column = notice.Column;
        }
    }

    /// <summary>Triangles of one material. For Unity, negate each z and turn each triangle over.</summary>
    public sealed class Surface
    {
        public int Material;
        public float[] Positions, Normals, Uvs;
        public int[] Indices;
    }

    public sealed class Item
    {
        public string Key, Group, Name;
        /// <summary>16 numbers for each copy, column by column.</summary>
        public float[] Matrices;
        /// <summary>An index among the models so far, or -1.</summary>
        public int Model;
        public Surface[] Surfaces;
    }

    public sealed class Patch
    {
        public Surface[][] Models;
        public string[] Removed;
        public Item[] Items;
        public bool IsDone;
    }

    /// <summary>An open level. One thread may use it at a time.</summary>
    public sealed class Level : IDisposable
    {
        // The delegate is static, so that it outlives every call and IL2CPP can compile it ahead of time.
        static readonly Native.Read OnRead = Read;

        IntPtr handle = Native.hf_level_new();
        GCHandle reader;

        /// <param name="read">Gives a file's bytes, or null if there is none. It may run on another thread.</param>
        public Level(string path, Func<string, byte[]> read)
        {
            reader = GCHandle.Alloc(read);
            var files = new Native.FileSource
            {
                User = GCHandle.ToIntPtr(reader),
                Read = Marshal.GetFunctionPointerForDelegate(OnRead),
            };
            if (Native.hf_level_open(handle, Native.Utf8(path), ref files)) return;
            var error = LastError();
            Dispose();
            throw error;
        }

        public void Dispose()
        {
            Native.hf_level_free(handle);
            handle = IntPtr.Zero;
            if (reader.IsAllocated) reader.Free();
        }

        public void Apply(string change) => Check(Native.hf_level_apply(handle, Native.Utf8(change), 0));

        public void Undo() => Check(Native.hf_level_undo(handle, IntPtr.Zero));

        /// <summary>With 0 milliseconds, it works until it is done.</summary>
        public Patch Update(float milliseconds = 0)
        {
            Check(Native.hf_level_update(handle, milliseconds, out var borrowed));
            var patch = Marshal.PtrToStructure<Native.Patch>(borrowed);
            return new Patch
            {
                Models = patch.Models.Map((Native.Model model) => Surfaces(model.Surfaces)),
                Removed = patch.Removed.Map<IntPtr, string>(Native.Text),
                Items = patch.Items.Map((Native.Item item) => new Item
                {
                    Key = Native.Text(item.Key),
                    Group = Native.Text(item.Group),
                    Name = Native.Text(item.Name),
                    Matrices = Floats(item.Matrices.First, 16 * item.Matrices.Length),
                    Model = item.Model,
                    Surfaces = Surfaces(item.Surfaces),
                }),
                IsDone = patch.IsDone != 0,
            };
        }

        public float? HeightAt(float x, float z)
        {
            Check(Native.hf_level_ground_at(handle, x, z, out var ground));
            return ground == IntPtr.Zero ? (float?)null : Floats(ground, 3)[1];
        }

        public Dictionary<string, byte[]> Bake(string options = "{}")
        {
            Check(Native.hf_level_bake(handle, Native.Utf8(options), IntPtr.Zero, IntPtr.Zero, out var baked));
            var files = new Dictionary<string, byte[]>();
            foreach (var file in Marshal.PtrToStructure<Native.List>(baked).Map((Native.File one) => one))
            {
                var bytes = files[Native.Text(file.Name)] = new byte[file.Bytes.Length];
                if (bytes.Length > 0) Marshal.Copy(file.Bytes.First, bytes, 0, bytes.Length);
            }
            return files;
        }

#if UNITY_5_3_OR_NEWER
        [AOT.MonoPInvokeCallback(typeof(Native.Read))]
#endif
        static int Read(IntPtr user, IntPtr name, IntPtr sink)
        {
            const int done = 0, missing = 1, failed = 2;
            // An exception must not pass through the library.
            try
            {
                var bytes = ((Func<string, byte[]>)GCHandle.FromIntPtr(user).Target)(Native.Text(name));
                if (bytes == null) return missing;
                Native.hf_sink_write(sink, bytes, (UIntPtr)bytes.Length);
                return done;
            }
            catch (Exception error)
            {
                var reason = Encoding.UTF8.GetBytes(error.Message);
                Native.hf_sink_write(sink, reason, (UIntPtr)reason.Length);
                return failed;
            }
        }

        static Surface[] Surfaces(Native.List list) => list.Map((Native.Surface surface) =>
        {
            var vertices = (int)surface.VertexCount;
            var indices = new int[surface.Indices.Length];
            Marshal.Copy(surface.Indices.First, indices, 0, indices.Length);
            return new Surface
            {
                Material = surface.Material,
                Positions = Floats(surface.Positions, 3 * vertices),
                Normals = Floats(surface.Normals, 3 * vertices),
                Uvs = Floats(surface.Uvs, 2 * vertices),
                Indices = indices,
            };
        });

        static float[] Floats(IntPtr first, int count)
        {
            var values = new float[first == IntPtr.Zero ? 0 : count];
            if (values.Length > 0) Marshal.Copy(first, values, 0, count);
            return values;
        }

        LevelException LastError() =>
            new LevelException(Marshal.PtrToStructure<Native.Notice>(Native.hf_level_error(handle)));

        void Check(bool isDone)
        {
            if (handle == IntPtr.Zero) throw new ObjectDisposedException(nameof(Level));
            if (!isDone) throw LastError();
        }
    }

    /// <summary>What heightforge.h declares. C's bool is one byte.</summary>
    static class Native
    {
        const string Library = "heightforge";
        const CallingConvention C = CallingConvention.Cdecl;

#pragma warning disable 649 // The library fills in these fields.
        /// <summary>A pointer and the count that follows it.</summary>
        public struct List
        {
            public IntPtr First;
            public UIntPtr Count;
            public int Length => checked((int)Count);

            public TOut[] Map<TIn, TOut>(Func<TIn, TOut> convert)
            {
                var all = new TOut[Length];
                for (var at = 0; at < all.Length; at++)
                    all[at] = convert(Marshal.PtrToStructure<TIn>(First + at * Marshal.SizeOf<TIn>()));
                return all;
            }
        }

        public struct Notice { public IntPtr Kind, Message, File; public uint Line, Column; }
        public struct FileSource { public IntPtr User, Read, List; }
        public struct File { public IntPtr Name; public List Bytes; }
        public struct Model { public IntPtr Name; public List Gltf; public byte IsReference; public List Surfaces, Colliders; }

        public struct Patch
        {
            public byte IsFirst;
            public List Materials, Models;
            public IntPtr Layers;
            public List Removed, Items;
            public IntPtr Ground;
            public byte IsDone;
        }

        public struct Item
        {
            public IntPtr Key, Group, Name;
            public List Matrices;
            public int Model;
            public List Surfaces, Occlusion;
            public IntPtr Paint;
            public List Colliders, Volume;
            public IntPtr Props;
            public List Walkable, Links;
        }

        public struct Surface
        {
            public int Material;
            public byte IsCeiling;
            public UIntPtr VertexCount;
            public IntPtr Positions, Normals, Tangents, Uvs, Uvs2, Colors, Flow;
            public List Indices;
        }
#pragma warning restore 649

        [UnmanagedFunctionPointer(C)]
        public delegate int Read(IntPtr user, IntPtr name, IntPtr sink);

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");
        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr hf_level_new();

        [DllImport(Library, CallingConvention = C)]
        public static extern void hf_level_free(IntPtr level);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr hf_level_error(IntPtr level);

        [DllImport(Library, CallingConvention = C)]
        public static extern void hf_sink_write(IntPtr sink, byte[] bytes, UIntPtr length);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool hf_level_open(IntPtr level, byte[] path, ref FileSource files);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool hf_level_apply(IntPtr level, byte[] change, int step);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool hf_level_undo(IntPtr level, IntPtr change);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool hf_level_update(IntPtr level, float milliseconds, out IntPtr patch);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool hf_level_ground_at(IntPtr level, float x, float z, out IntPtr ground);

        [DllImport(Library, CallingConvention = C)]
        [return: MarshalAs(UnmanagedType.U1)]
        public static extern bool hf_level_bake(IntPtr level, byte[] options, IntPtr folder, IntPtr progress, out IntPtr baked);
    }
}
