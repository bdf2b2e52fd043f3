// Routes for 500 units that each have their own goal, on all cores and one shared map.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Foresim;

sealed class Unit
{
    public double X, Y, GoalX, GoalY;
    public int Status;
    public double[] Route; // An x and a y for each point.
}

static class Units
{
    const int Side = 256;

    static readonly ThreadLocal<double[]> buffers = new ThreadLocal<double[]>(() => new double[2 * Side * Side]);

    static void FindRoutes(NavTerrain terrain, ThreadLocal<Plan> plans, Unit[] units)
    {
        terrain.Update(0);
        Parallel.ForEach(units, unit =>
        {
            double[] points = buffers.Value;
            unit.Status = plans.Value.Route(
                unit.X, unit.Y, unit.GoalX, unit.GoalY, Library.RouteSmooth, points, out int count);
            unit.Route = new Span<double>(points, 0, 2 * count).ToArray();
        });
    }

    // A click or a spawn point may lie in a wall, so both ends move to where the body has room.
    static Unit Spawn(NavTerrain terrain, Random random)
    {
        var unit = new Unit();
        terrain.NearestFree(random.Next(Side / 2), random.Next(Side), Side, out unit.X, out unit.Y);
        terrain.NearestFree(random.Next(Side), random.Next(Side), Side, out unit.GoalX, out unit.GoalY);
        return unit;
    }

    static void Report(Unit[] units)
    {
        foreach (var group in units.GroupBy(unit => unit.Status).OrderBy(group => group.Key))
            Console.Write($"{Library.StatusName(group.Key)}: {group.Count()}; ");
        Console.WriteLine($"{units.Count(unit => unit.GoalX > Side / 2)} goals lie across the middle");
    }

    static void Main()
    {
        var settings = ContextConfig.Default();
        var config = PlanConfig.Default();
        config.Width = config.Height = Side;
        config.Radius = 1;
        using (var context = Context.Create(ref settings))
        using (var planner = Planner.CreateShortest(context))
        using (var terrain = NavTerrain.Create(planner, ref config))
        using (var plans = new ThreadLocal<Plan>(() => Plan.CreateOnTerrain(terrain)))
        {
            var houses = Enumerable.Range(0, Side * Side).Select(i => i % 32 / 8 == 1 && i / Side % 32 / 8 == 1);
            terrain.SetMap(null, houses.Select(Convert.ToByte).ToArray());
            var random = new Random(0);
            var units = Enumerable.Range(0, 500).Select(_ => Spawn(terrain, random)).ToArray();
            FindRoutes(terrain, plans, units);
            Report(units);

            // No search is under way, so the map may change: a wall goes up along its middle.
            terrain.SetMap(new uint[] { Side / 2, 0, 1, Side }, Enumerable.Repeat((byte)1, Side).ToArray());
            FindRoutes(terrain, plans, units);
            Report(units);
        }
    }
}
