// The C# binding's safety. Prints each struct's layout, for the caller to compare with C's.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Foresim;
using UnityEngine;

// Naming this type fails to compile if the binding has a type of the same name.
namespace UnityEngine
{
    class Terrain { }
}

static class Binding
{
    delegate IntPtr Allocate(IntPtr user, UIntPtr size);
    delegate void Release(IntPtr user, IntPtr memory);

    const BindingFlags Every = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    static int live;
    static readonly Allocate allocate = (_, size) =>
    {
        System.Threading.Interlocked.Increment(ref live);
        return Marshal.AllocHGlobal((int)size);
    };
    static readonly Release release = (_, memory) =>
    {
        System.Threading.Interlocked.Decrement(ref live);
        Marshal.FreeHGlobal(memory);
    };

    static void Expect(bool condition, string what)
    {
        if (!condition)
            throw new Exception($"Expected {what}");
    }

    static void Throws<T>(Action action, string words) where T : Exception
    {
        try { action(); }
        catch (T error)
        {
            Expect(error.Message.Contains(words), $"'{words}' in '{error.Message}'");
            return;
        }
        Expect(false, typeof(T).Name);
    }

    static void UseHandles(string specimens)
    {
        var counted = ContextConfig.Default();
        counted.Allocate = Marshal.GetFunctionPointerForDelegate(allocate);
        counted.Release = Marshal.GetFunctionPointerForDelegate(release);
        var context = Context.Create(ref counted);
        UseATerrain(context);
        UseAMapper(context);
        var planner = Planner.LoadFile(context, Path.Combine(specimens, "costs.safetensors"));
        planner.SaveFile("é地.safetensors");
        Expect(File.Exists("é地.safetensors"), "a path in UTF-8");
        Throws<ForesimException>(() => Policy.LoadFile(context, "é地.safetensors"), "é地.safetensors: is of the kind");
        Throws<ArgumentException>(() => planner.SaveFile("a\0b"), "zero");

        var policy = Policy.LoadFile(context, Path.Combine(specimens, "image.safetensors"));
        policy.GetConfig(out PolicyConfig network);
        policy.Dispose();
        Expect(network.Pools[0] == 2 && network.Layout == "specimen/1", "the config");
        network.Layout = "é/1";
        network.Pools = new uint[] { 2 };
        Policy.Create(context, ref network).GetConfig(out network);
        Expect(network.Pools[1] <= 1 && network.Layout == "é/1", "a short array to end in zeros");
        var room = Room.Read(context, Path.Combine(specimens, "room.json"));
        var task = ObjectnavConfig.Default();
        Env.CreateObjectnav(context, ref task, new[] { room });
        room.Dispose();
        Throws<ObjectDisposedException>(() => Env.CreateObjectnav(context, ref task, new[] { room }), "");

        Library.RecipePreset("mapper", "noisy", null, out Recipe recipe);
        Library.RecipeActorCriticConfig(ref recipe, out ActorCriticConfig training);
        Expect(recipe.Agent == "mapper" && training.Discount == 0.995f, "the mapper's preset");
        Curriculum.Create(context, ref recipe, new[] { Room.GenerateNth(context, 0, 0, 0) }).Env(0).GetShape(out EnvShape shape);
        Library.RecipePolicyConfig(ref recipe, ref shape, null, out network);
        Expect(network.Layout == "noisy-map/1" && network.MapSize == 224, "a mapper that fits");

        var config = PlanConfig.Default();
        config.Width = config.Height = 8;
        var plan = Plan.Create(planner, ref config);
        planner.Dispose();
        context.Dispose();
        Throws<ObjectDisposedException>(() => planner.WeightCount(), "");
        Throws<ForesimException>(() => plan.SetMap(null, new byte[3]), "length 3, expected 64");
        Throws<ArgumentException>(() => plan.SetMap(new uint[2], new byte[1]), "expected 4");
        Throws<ArgumentException>(() => plan.ToCells(new double[4], new int[2]), "4 and 2");
        plan.SetGoals(new double[] { 3, 4 });
        Expect(plan.Solve(1) == Library.InProgress && plan.Solve(0) == Library.Ok, "a solve in two parts");
        var way = new double[2];
        plan.Sample(new double[] { 3, 3 }, way, null);
        Expect(way[0] == 0 && way[1] == 1, "a step to the goal");
    }

    static void UseATerrain(Context context)
    {
        var config = PlanConfig.Default();
        config.Width = config.Height = 8;
        config.Resolution = 1;
        var terrain = NavTerrain.Create(Planner.CreateShortest(context), ref config);
        Expect(typeof(Terrain).Namespace == "UnityEngine", "Unity's own name to stay usable");
        var plan = Plan.CreateOnTerrain(terrain);
        terrain.SetMap(new uint[] { 4, 0, 1, 4 }, new byte[] { 1, 1, 1, 1 });
        Throws<ForesimException>(() => plan.SetMap(null, new byte[64]), "set this on the terrain");
        Throws<ForesimException>(() => plan.Route(1, 1, 6, 1, Library.RouteCells, null, out _), "not up to date");

        int sight = terrain.LineOfSight(1, 1.5, 6, 1.5, out double clear);
        Expect(sight == Library.NoRoute && Math.Abs(clear - 3) < 0.01, "a line to stop at the wall");
        terrain.NearestFree(4.9, 1.5, 2, out double x, out double y);
        Expect(x == 5.5 && y == 1.5, "the cell beside the wall");
        var distances = new double[2];
        terrain.WallDistances(1, new[] { 3.5, 2, 2, 2 }, distances);
        Expect(distances[0] == 0.5 && distances[1] == 1, "a distance, and the range");

        terrain.SetOrigin(1, 0);
        terrain.Update(0);
        terrain.Dispose();
        plan.Route(3.5, 3.5, 5.5, 3.5, Library.RouteCells, null, out int count);
        var points = new double[2 * count];
        Expect(plan.Route(3.5, 3.5, 5.5, 3.5, Library.RouteCells, points, out count) == Library.Ok, "a route");
        Expect(count == 5 && points[4] == 4.5 && points[5] == 4.5, "the wall to stay where it was");
        Throws<ForesimException>(() => plan.Route(3.5, 3.5, 5.5, 3.5, Library.RouteCells, new double[2], out _), "points");
    }

    static void UseAMapper(Context context)
    {
        var named = PredictorConfig.Default();
        named.ClassNames = new[] { "Sofa", "Café table" };
        var predictor = Predictor.Create(context, ref named);
        var config = MapperConfig.Default();
        var mapper = Mapper.Create(predictor, ref config);
        predictor.GetConfig(out named);
        Expect(named.ClassNames.SequenceEqual(new[] { "Sofa", "Café table" }), "the predictor's classes");

        mapper.Search(mapper.ClassIndex("café_table"));
        var senses = Senses.Default();
        senses.AngleIncrement = Math.PI / 180;
        float[] ranges = Enumerable.Repeat(3f, 360).ToArray(), detections = { 0.9f, 0, 2.5f };
        var advice = mapper.Step(senses, ranges, null, null);
        Expect(advice.State == Library.MapperSearching, "a search");
        senses.DetectionCount = 1;
        for (; senses.X < 1; senses.X += 0.25, detections[2] -= 0.25f)
            advice = mapper.Step(senses, null, new[] { 1 }, detections);
        Expect(advice.State == Library.MapperApproaching && Math.Abs(advice.GoalX - 2.5) < 0.3, "the table ahead");
        Throws<ArgumentException>(() => mapper.Step(senses, ranges, new[] { 1 }, new float[2]), "fewer");
    }

    static void Main(string[] arguments)
    {
        // On a thread of its own, so that no stack still points at a handle.
        var thread = new System.Threading.Thread(() => UseHandles(arguments[0]));
        thread.Start();
        thread.Join();
        for (int round = 0; round < 3; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Expect(live == 0, $"the collector to free all, but {live} blocks are left");

        foreach (Type type in typeof(Library).Assembly.GetExportedTypes())
        {
            Marshal.PrelinkAll(type);
            if (type.IsValueType)
                Console.WriteLine(string.Join(" ", type.Name, Marshal.SizeOf(type),
                    string.Join(" ", type.GetFields(Every).Select(field => Marshal.OffsetOf(type, field.Name)))));
        }
    }
}
