// What the generated Foresim.cs stands on. Add both files to a project.
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Foresim
{
    /// <summary>A negative status, with the library's message.</summary>
    public sealed class ForesimException : Exception
    {
        public int Status { get; }

        internal ForesimException(int status) : base(Library.LastError())
        {
            Status = status;
        }
    }

    /// <summary>Dispose of handles, or leave them to the collector, in any order.</summary>
    public abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>Finds the libraries. Foresim.cs holds the imports.</summary>
    static partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Core = "__Internal"; // There libforesim.a is linked into the game.
#else
        const string Core = "libforesim";
#endif
        // Never "__Internal": a game without the file readers would not link.
        const string Formats = "libforesim-formats";

        /// <summary>The readers ask for libforesim.so.1. A copy by another name serves, once loaded.</summary>
        public static void LoadCore() => foresim_version();

#if GODOT4_OR_GREATER
        static Native()
        {
            // SetDllImportResolver would throw if the game had set one too.
            System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly)
                .ResolvingUnmanagedDll += (assembly, name) => LoadForGodot(name);
        }

        /// <summary>Godot loads assemblies from memory, so .NET has no folder to look in.</summary>
        static IntPtr LoadForGodot(string name)
        {
            if (name != Core && name != Formats)
                return IntPtr.Zero;
            string suffix = RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? ".dll"
                : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? ".dylib" : ".so";
            string[] folders =
            {
                Godot.ProjectSettings.GlobalizePath("res://"), // Empty in an exported game.
                System.IO.Path.GetDirectoryName(Godot.OS.GetExecutablePath()),
                AppContext.BaseDirectory,
            };
            foreach (string folder in folders)
            {
                if (string.IsNullOrEmpty(folder))
                    continue;
                string path = System.IO.Path.Combine(folder, name + suffix);
                if (System.IO.File.Exists(path))
                    return NativeLibrary.Load(path); // It says why, if the file will not load.
            }
            return IntPtr.Zero;
        }
#endif
    }

    /// <summary>Keeps an array's handles open for one call, as the marshaller does for one.</summary>
    sealed class Borrowed : IDisposable
    {
        readonly Handle[] handles;
        public readonly IntPtr[] Pointers; // Null for a null array.

        public int Length => handles.Length;

        public Borrowed(Handle[] given)
        {
            handles = new Handle[given?.Length ?? 0];
            Pointers = given == null ? null : new IntPtr[given.Length];
            try
            {
                for (int i = 0; i < handles.Length; i++)
                {
                    bool added = false;
                    given[i]?.DangerousAddRef(ref added);
                    handles[i] = given[i];
                    Pointers[i] = added ? given[i].DangerousGetHandle() : IntPtr.Zero;
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public void Dispose()
        {
            foreach (Handle handle in handles)
                handle?.DangerousRelease();
        }
    }

    /// <summary>Nothing frees a struct, so each distinct name or list in one is kept for good.</summary>
    static class Texts
    {
        static readonly ConcurrentDictionary<string, IntPtr> kept = new ConcurrentDictionary<string, IntPtr>();
        static readonly ConcurrentDictionary<string, IntPtr> lists = new ConcurrentDictionary<string, IntPtr>();

        public static IntPtr Keep(string text) =>
            text == null ? IntPtr.Zero : kept.GetOrAdd(Checks.Text(text), Marshal.StringToCoTaskMemUTF8);

        public static IntPtr Keep(string[] texts, out uint count)
        {
            count = (uint)(texts?.Length ?? 0);
            if (count == 0)
                return IntPtr.Zero;
            IntPtr[] pointers = Array.ConvertAll(texts, Keep);
            return lists.GetOrAdd(string.Join(",", pointers), _ =>
            {
                IntPtr list = Marshal.AllocCoTaskMem(IntPtr.Size * pointers.Length);
                Marshal.Copy(pointers, 0, list, pointers.Length);
                return list;
            });
        }

        public static string[] Read(IntPtr list, uint count)
        {
            var texts = new string[list == IntPtr.Zero ? 0 : count];
            for (int i = 0; i < texts.Length; i++)
                texts[i] = Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(list, i * IntPtr.Size));
            return texts;
        }
    }

    /// <summary>Keeps an array in place while a struct points at it.</summary>
    struct Pinned : IDisposable
    {
        GCHandle pin;

        public Pinned(Array array) => pin = GCHandle.Alloc(array, GCHandleType.Pinned);

        public IntPtr Address => pin.AddrOfPinnedObject();

        public void Dispose() => pin.Free();
    }

    public static class MapperExtensions
    {
        /// <summary>
        /// A step with your own arrays in `senses`, which makes no garbage. The first
        /// `senses.DetectionCount` detections are read, so that their arrays can be used again.
        /// </summary>
        public static Advice Step(this Mapper mapper, Senses senses, float[] ranges, int[] classes, float[] detections)
        {
            long count = senses.DetectionCount;
            if ((classes?.Length ?? 0) < count || (detections?.Length ?? 0) < 3 * count)
                throw new ArgumentException($"DetectionCount is {count}, but the arrays hold fewer detections");
            using (Pinned beams = new Pinned(ranges), kinds = new Pinned(classes), rows = new Pinned(detections))
            {
                senses.BeamCount = (uint)(ranges?.Length ?? 0);
                senses.Ranges = beams.Address;
                senses.Classes = kinds.Address;
                senses.Detections = rows.Address;
                mapper.Step(ref senses, out Advice advice);
                return advice;
            }
        }
    }

    static class Checks
    {
        public static int Status(int status)
        {
            if (status < 0)
                throw new ForesimException(status);
            return status;
        }

        public static UIntPtr Length(int length) => (UIntPtr)length;

        public static UIntPtr Length(int first, int second)
        {
            if (first != second)
                throw new ArgumentException($"The arrays hold {first} and {second} values, expected as many");
            return (UIntPtr)first;
        }

        public static UIntPtr Length(int first, int second, int third)
        {
            Length(first, second);
            return Length(second, third);
        }

        public static T[] Sized<T>(T[] array, int length)
        {
            if (array != null && array.Length != length)
                throw new ArgumentException($"The array holds {array.Length} values, expected {length}");
            return array;
        }

        public static string Text(string text)
        {
            if (text != null && text.IndexOf('\0') >= 0)
                throw new ArgumentException("The text holds a zero character");
            return text;
        }

        public static T? Read<T>(IntPtr pointer) where T : struct =>
            pointer == IntPtr.Zero ? (T?)null : Marshal.PtrToStructure<T>(pointer);
    }
}
