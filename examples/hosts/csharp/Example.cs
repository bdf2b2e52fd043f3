// Plan a route, and train an agent. In Unity or Godot, the same calls go into a script.
using System;
using System.Linq;
using Foresim;

static class Example
{
    static void PlanARoute(Context context)
    {
        var config = PlanConfig.Default();
        config.Width = 8;
        config.Height = 4;
        using (var planner = Planner.CreateShortest(context))
        using (var plan = Plan.Create(planner, ref config))
        {
            plan.SetMap(new uint[] { 4, 0, 1, 3 }, new byte[] { 1, 1, 1 });
            plan.SetTrip(1, 1, 6, 1);
            plan.Solve(0);
            var points = new double[64];
            int status = plan.Path(1, 1, points, out int count);
            plan.PathCost(new ReadOnlySpan<double>(points, 0, 2 * count), out double cost, out double length);
            Console.WriteLine($"{Library.StatusName(status)}: {count} cells, {length:F2} long");
        }
    }

    static void TrainAnAgent(Context context)
    {
        var rooms = Enumerable.Range(0, 40).Select(i => Room.Generate(context, (uint)i % 4, (ulong)i)).ToArray();
        var settings = ActorCriticConfig.Default();
        var task = ObjectnavConfig.Default();
        var network = PolicyConfig.Default();
        task.Slots = settings.Slots;
        using (var env = Env.CreateObjectnav(context, ref task, rooms))
        using (var policy = Policy.Create(context, ref network))
        using (var trainer = Trainer.CreateActorCritic(policy, ref settings))
        {
            for (ulong batch = 0; batch < 200; batch++)
            {
                env.Reset(Library.AllSlots, batch);
                trainer.Collect(env);
                trainer.Backward();
                trainer.Apply(0.003f);
            }
            trainer.GetProgress(out Progress progress);
            Console.WriteLine($"success in training: {100 * progress.Success:F0}%");
        }
    }

    static void Main()
    {
        var config = ContextConfig.Default();
        using (var context = Context.Create(ref config))
        {
            PlanARoute(context);
            TrainAnAgent(context);
        }
    }
}
