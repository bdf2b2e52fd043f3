// Plan a route, and train an agent. In Unity or Godot, the same calls go into a script.
using System;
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
            var points = new double[64];
            int status = plan.Route(1, 1, 6, 1, Library.RouteCells, points, out int count);
            plan.PathCost(new ReadOnlySpan<double>(points, 0, 2 * count), out double cost, out double length);
            Console.WriteLine($"{Library.StatusName(status)}: {count} cells, {length:F2} long");
        }
    }

    static void TrainAnAgent(Context context)
    {
        var recipe = Recipe.Default();
        recipe.Steps = 250000;
        using (var curriculum = Curriculum.Create(context, ref recipe, null))
        {
            curriculum.PolicyConfig(out PolicyConfig network);
            var progress = new Progress();
            using (var policy = Policy.Create(context, ref network))
            using (var trainer = Trainer.CreateFromRecipe(policy, ref recipe))
            {
                while (progress.Steps < recipe.Steps)
                {
                    curriculum.Collect(trainer);
                    trainer.Backward();
                    trainer.Apply(Library.LearningRate(recipe.PeakRate, progress.Batches, progress.Steps, recipe.Steps));
                    trainer.GetProgress(out progress);
                }
            }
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
