// Prints the files that the binding would load in Godot. Mono has neither Godot's classes nor the
// loader of .NET, so they have stand-ins here. The arguments are the project and the executable.
using System;
using System.Reflection;
using System.Runtime.Loader;

namespace Godot
{
    static class ProjectSettings
    {
        public static string GlobalizePath(string path) => path.Replace("res://", Environment.GetCommandLineArgs()[1]);
    }

    static class OS
    {
        public static string GetExecutablePath() => Environment.GetCommandLineArgs()[2];
    }
}

namespace Foresim
{
    static class NativeLibrary
    {
        public static IntPtr Load(string path)
        {
            Console.WriteLine(path);
            return IntPtr.Zero;
        }
    }
}

namespace System.Runtime.Loader
{
    class AssemblyLoadContext
    {
        public static readonly AssemblyLoadContext Only = new AssemblyLoadContext();

        public Func<Assembly, string, IntPtr> ResolvingUnmanagedDll;

        public static AssemblyLoadContext GetLoadContext(Assembly assembly) => Only;
    }
}

static class GodotLoading
{
    static void Main()
    {
        System.Runtime.CompilerServices.RuntimeHelpers.RunClassConstructor(typeof(Foresim.Native).TypeHandle);
        foreach (string name in new[] { "libforesim", "libforesim-formats", "libother" })
            AssemblyLoadContext.Only.ResolvingUnmanagedDll(null, name);
    }
}
