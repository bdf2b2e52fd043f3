// The C interface for P/Invoke. Written by ./run bindings: do not edit.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Foresim
{
    public static class Library
    {
        public const int Ok = 0;
        public const int NoRoute = 1;
        public const int InProgress = 2;
        public const int StartBlocked = 3;
        public const int GoalBlocked = 4;
        public const int StartOutside = 5;
        public const int GoalOutside = 6;
        public const int ErrorArgument = -1;
        public const int ErrorMemory = -2;
        public const int ErrorIo = -3;
        public const int ErrorFormat = -4;
        public const int ErrorState = -5;
        public const int ErrorNumeric = -6;
        public const int ErrorUnsolvable = -7;
        public const int ErrorUnsupported = -8;
        public const int AllSlots = -1;
        public const int NoAction = -1;
        public const int Running = 0;
        public const int Success = 1;
        public const int Failure = 2;
        public const int Timeout = 3;
        public const int SuccessAtLimit = 4;
        public const int CornersForbid = 0;
        public const int CornersAllow = 1;
        public const int CpuBest = 0;
        public const int CpuPlain = 1;
        public const int CpuSse2 = 2;
        public const int CpuAvx2 = 3;
        public const int CpuAvx512 = 4;
        public const int CpuNeon = 5;
        public const int CpuWasm = 6;
        public const int ProductsAuto = 0;
        public const int ProductsOwn = 1;
        public const int ProductsBlis = 2;
        public const int RoomKitchen = 0;
        public const int RoomLivingRoom = 1;
        public const int RoomBedroom = 2;
        public const int RoomBathroom = 3;
        public const int RoomHouse = 4;
        public const int SplitTrain = 0;
        public const int SplitVal = 1;
        public const int SplitTest = 2;
        public const int ObjectMovable = 1;
        public const int ObjectSolid = 2;
        public const int MoveAhead = 0;
        public const int RotateLeft = 1;
        public const int RotateRight = 2;
        public const int LookUp = 3;
        public const int LookDown = 4;
        public const int Done = 5;
        public const int SensorDetector = 0;
        public const int SensorNoisy = 1;
        public const int SensorRgb = 2;
        public const int SensorDepth = 3;
        public const int SensorNoisyDepth = 4;
        public const int LabelFloor = -1;
        public const int LabelWall = -2;
        public const int LabelCeiling = -3;
        public const int MapBinary = 0;
        public const int MapOccupancy = 1;
        public const int MapCostmap = 2;
        public const int RowsAuto = 0;
        public const int RowsFromTop = 1;
        public const int RowsFromBottom = 2;
        public const int CornersOfPlanner = 2;
        public const int NoMove = 255;
        public const int RouteCells = 0;
        public const int RouteSmooth = 1;
        public const int RouteTurns = 2;
        public const int NoSite = -1;
        public const int CauseNone = 0;
        public const int CauseNoGap = 1;
        public const int CauseNoManoeuvre = 2;
        public const int CauseStates = 3;
        public const int AdaptNone = 0;
        public const int AdaptHead = 1;
        public const int AdaptAll = 2;
        public const int ActivationRelu = 0;
        public const int ActivationTanh = 1;
        public const int AgentState = 0;
        public const int AgentImagined = 1;
        public const int AgentLogits = 2;
        public const int AgentGround = 3;
        public const int AgentObjects = 4;
        public const int AgentHeat = 5;
        public const int AgentRoute = 6;
        public const int AgentPose = 7;
        public const int TrainerActorCritic = 0;
        public const int TrainerImitation = 1;
        public const int TrainerWatching = 2;
        public const int TrainerFollowing = 3;
        public const int TrainerForesight = 4;
        public const int TrainerHindsight = 5;
        public const int TrainerPpo = 6;
        public const int TrainingRooms = 1000;
        public const int SearchImagine = 0;
        public const int SearchBlind = 1;
        public const int SearchNearest = 2;
        public const int SearchUtility = 3;
        public const int MapperIdle = 0;
        public const int MapperSearching = 1;
        public const int MapperApproaching = 2;
        public const int MapperFound = 3;
        public const int MapperExhausted = 4;
        public const int LayerOccupancy = 0;
        public const int LayerInspected = 1;
        public const int LayerChance = 2;
        public static string Version() { var answer = Marshal.PtrToStringUTF8(Native.foresim_version()); return answer; }
        public static string StatusName(int status) { var answer = Marshal.PtrToStringUTF8(Native.foresim_status_name(status)); return answer; }
        public static string LastError() { var answer = Marshal.PtrToStringUTF8(Native.foresim_last_error()); return answer; }
        public static void SetLastError(string message) { Native.foresim_set_last_error(Checks.Text(message)); }
        public static ulong Seed(ulong seed, ulong stream) { return Native.foresim_seed(seed, stream); }
        public static string ClassName(uint index) { var answer = Marshal.PtrToStringUTF8(Native.foresim_class_name(index)); return answer; }
        public static int ClassIndex(string name) { return Native.foresim_class_index(Checks.Text(name)); }
        public static int Evaluate(Agents agents, Env env) { return Checks.Status(Native.foresim_evaluate(agents, env)); }
        public static int PpoPolicyConfig(out PolicyConfig config) { var answer = Checks.Status(Native.foresim_ppo_policy_config(out config, (UIntPtr)Marshal.SizeOf<PolicyConfig>())); config.Layout = config.Layout; config.Spaces = config.Spaces; return answer; }
        public static float LearningRate(double peakRate, ulong batch, ulong done, ulong total) { return Native.foresim_learning_rate(peakRate, batch, done, total); }
        public static double DefaultPeakRate(uint kind) { return Native.foresim_default_peak_rate(kind); }
        public static ulong WorldSeed(ulong seed, ulong index, uint heldOut) { return Native.foresim_world_seed(seed, index, heldOut); }
        public static int RecipePreset(string agent, string sensor, string world, out Recipe recipe) { var answer = Checks.Status(Native.foresim_recipe_preset(Checks.Text(agent), Checks.Text(sensor), Checks.Text(world), out recipe, (UIntPtr)Marshal.SizeOf<Recipe>())); recipe.Agent = recipe.Agent; return answer; }
        public static string RecipeAgentName(uint index) { var answer = Marshal.PtrToStringUTF8(Native.foresim_recipe_agent_name(index)); return answer; }
        public static int RecipeEnvConfig(ref Recipe recipe, out ObjectnavConfig config) { return Checks.Status(Native.foresim_recipe_env_config(ref recipe, out config, (UIntPtr)Marshal.SizeOf<ObjectnavConfig>())); }
        public static int RecipePolicyConfig(ref Recipe recipe, ref EnvShape shape, Room[] rooms, out PolicyConfig config) { using (var borrowed = new Borrowed(rooms)) { var answer = Checks.Status(Native.foresim_recipe_policy_config(ref recipe, ref shape, borrowed.Pointers, Checks.Length(borrowed.Length), out config, (UIntPtr)Marshal.SizeOf<PolicyConfig>())); config.Layout = config.Layout; config.Spaces = config.Spaces; return answer; } }
        public static int RecipeActorCriticConfig(ref Recipe recipe, out ActorCriticConfig config) { return Checks.Status(Native.foresim_recipe_actor_critic_config(ref recipe, out config, (UIntPtr)Marshal.SizeOf<ActorCriticConfig>())); }
        public static int RecipePpoConfig(ref Recipe recipe, out PpoConfig config) { return Checks.Status(Native.foresim_recipe_ppo_config(ref recipe, out config, (UIntPtr)Marshal.SizeOf<PpoConfig>())); }
        public static int ImageRead(string path, Span<byte> pixels, out uint width, out uint height) { Native.LoadCore(); return Checks.Status(Native.foresim_image_read(Checks.Text(path), ref MemoryMarshal.GetReference(pixels), Checks.Length(pixels.Length), out width, out height)); }
        public static int ImageReadLabels(string path, Span<byte> pixels, out uint width, out uint height) { Native.LoadCore(); return Checks.Status(Native.foresim_image_read_labels(Checks.Text(path), ref MemoryMarshal.GetReference(pixels), Checks.Length(pixels.Length), out width, out height)); }
        public static int ImageWritePng(string path, ReadOnlySpan<byte> rgb, uint width, uint height) { Native.LoadCore(); return Checks.Status(Native.foresim_image_write_png(Checks.Text(path), ref MemoryMarshal.GetReference(rgb), Checks.Length(rgb.Length), width, height)); }
    }

    public sealed class Context : Handle
    {
        public static Context Create(ref ContextConfig config) { Context made; Checks.Status(Native.foresim_context_create(ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_context_destroy(handle); return true; }
        public string Cpu() { var answer = Marshal.PtrToStringUTF8(Native.foresim_context_cpu(this)); GC.KeepAlive(this); return answer; }
    }

    public sealed class Archive : Handle
    {
        public static Archive Load(Context context, ReadOnlySpan<byte> bytes) { Archive made; Checks.Status(Native.foresim_archive_load(context, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out made)); return made; }
        public static Archive LoadFile(Context context, string path) { Archive made; Checks.Status(Native.foresim_archive_load_file(context, Checks.Text(path), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_archive_destroy(handle); return true; }
        public string Key(ulong index) { var answer = Marshal.PtrToStringUTF8(Native.foresim_archive_key(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
        public string Value(string key) { var answer = Marshal.PtrToStringUTF8(Native.foresim_archive_value(this, Checks.Text(key))); GC.KeepAlive(this); return answer; }
        public string Name(ulong index) { var answer = Marshal.PtrToStringUTF8(Native.foresim_archive_name(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
        public int Tensor(string name, out Tensor tensor) { var answer = Checks.Status(Native.foresim_archive_tensor(this, Checks.Text(name), out tensor, (UIntPtr)Marshal.SizeOf<Tensor>())); tensor.Dtype = tensor.Dtype; GC.KeepAlive(this); return answer; }
    }

    public sealed class Gridworld : Handle
    {
        public static Gridworld Create(Context context, ref GridworldConfig config) { Gridworld made; Checks.Status(Native.foresim_gridworld_create(context, ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_gridworld_destroy(handle); return true; }
        public int Generate(ulong seed, Span<byte> obstacles, int[] goal, int[] start) { return Checks.Status(Native.foresim_gridworld_generate(this, seed, ref MemoryMarshal.GetReference(obstacles), Checks.Length(obstacles.Length), Checks.Sized(goal, 2), Checks.Sized(start, 2))); }
        public int Set(ReadOnlySpan<byte> obstacles, int goalX, int goalY) { return Checks.Status(Native.foresim_gridworld_set(this, ref MemoryMarshal.GetReference(obstacles), Checks.Length(obstacles.Length), goalX, goalY)); }
        public int Expert(Span<byte> moveSets) { return Checks.Status(Native.foresim_gridworld_expert(this, ref MemoryMarshal.GetReference(moveSets), Checks.Length(moveSets.Length))); }
        public int Rollout(ReadOnlySpan<byte> moves, int x, int y, Span<int> cells, out Rollout rollout) { return Checks.Status(Native.foresim_gridworld_rollout(this, ref MemoryMarshal.GetReference(moves), Checks.Length(moves.Length), x, y, ref MemoryMarshal.GetReference(cells), Checks.Length(cells.Length), out rollout, (UIntPtr)Marshal.SizeOf<Rollout>())); }
    }

    public sealed class Room : Handle
    {
        public static Room Create(Context context, ref RoomContents contents) { Room made; Checks.Status(Native.foresim_room_create(context, ref contents, out made)); return made; }
        public static Room Generate(Context context, uint kind, ulong seed) { Room made; Checks.Status(Native.foresim_room_generate(context, kind, seed, out made)); return made; }
        public static Room AssembleHouse(Context context, Room[] rooms, ulong seed) { Room made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_room_assemble_house(context, borrowed.Pointers, Checks.Length(borrowed.Length), seed, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_room_destroy(handle); return true; }
        public int GetContents(out RoomContents contents) { var answer = Checks.Status(Native.foresim_room_get_contents(this, out contents, (UIntPtr)Marshal.SizeOf<RoomContents>())); contents.Name = contents.Name; GC.KeepAlive(this); return answer; }
        public static Room GenerateNth(Context context, ulong seed, ulong index, uint heldOut) { Room made; Checks.Status(Native.foresim_room_generate_nth(context, seed, index, heldOut, out made)); return made; }
        public static Room Read(Context context, string path) { Native.LoadCore(); Room made; Checks.Status(Native.foresim_room_read(context, Checks.Text(path), out made)); return made; }
        public static string KindName(uint kind) { Native.LoadCore(); var answer = Marshal.PtrToStringUTF8(Native.foresim_room_kind_name(kind)); return answer; }
        public static string SplitName(uint split) { Native.LoadCore(); var answer = Marshal.PtrToStringUTF8(Native.foresim_room_split_name(split)); return answer; }
    }

    public sealed class Env : Handle
    {
        public static Env CreateObjectnav(Context context, ref ObjectnavConfig config, Room[] rooms) { Env made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_env_create_objectnav(context, ref config, borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
        public static Env CreateGridnav(Context context, ref GridnavConfig config) { Env made; Checks.Status(Native.foresim_env_create_gridnav(context, ref config, out made)); return made; }
        public int SetDifficulty(uint moves) { return Checks.Status(Native.foresim_env_set_difficulty(this, moves)); }
        public static Env CreatePointMass(Context context, ref PointMassConfig config) { Env made; Checks.Status(Native.foresim_env_create_point_mass(context, ref config, out made)); return made; }
        public int ExpertControls(Span<float> controls) { return Checks.Status(Native.foresim_env_expert_controls(this, ref MemoryMarshal.GetReference(controls), Checks.Length(controls.Length))); }
        protected override bool ReleaseHandle() { Native.foresim_env_destroy(handle); return true; }
        public int GetShape(out EnvShape shape) { var answer = Checks.Status(Native.foresim_env_get_shape(this, out shape, (UIntPtr)Marshal.SizeOf<EnvShape>())); shape.Layout = shape.Layout; GC.KeepAlive(this); return answer; }
        public int Reset(int slot, ulong seed) { return Checks.Status(Native.foresim_env_reset(this, slot, seed)); }
        public int Start(int slot, ref Episode episode) { return Checks.Status(Native.foresim_env_start(this, slot, ref episode)); }
        public int Observe(Span<float> observations, Span<byte> masks) { return Checks.Status(Native.foresim_env_observe(this, ref MemoryMarshal.GetReference(observations), Checks.Length(observations.Length), ref MemoryMarshal.GetReference(masks), Checks.Length(masks.Length))); }
        public int Step(ReadOnlySpan<int> actions, Span<float> rewards, Span<byte> outcomes) { return Checks.Status(Native.foresim_env_step(this, ref MemoryMarshal.GetReference(actions), ref MemoryMarshal.GetReference(rewards), ref MemoryMarshal.GetReference(outcomes), Checks.Length(actions.Length, rewards.Length, outcomes.Length))); }
        public int StepContinuous(ReadOnlySpan<float> controls, Span<float> rewards, Span<byte> outcomes) { return Checks.Status(Native.foresim_env_step_continuous(this, ref MemoryMarshal.GetReference(controls), Checks.Length(controls.Length), ref MemoryMarshal.GetReference(rewards), ref MemoryMarshal.GetReference(outcomes), Checks.Length(rewards.Length, outcomes.Length))); }
        public int GetPose(int slot, out Episode pose) { return Checks.Status(Native.foresim_env_get_pose(this, slot, out pose, (UIntPtr)Marshal.SizeOf<Episode>())); }
        public int GetBoxes(int slot, Span<double> boxes) { return Checks.Status(Native.foresim_env_get_boxes(this, slot, ref MemoryMarshal.GetReference(boxes), Checks.Length(boxes.Length))); }
        public int Render(int slot, uint width, uint height, Span<byte> rgb, Span<float> depth, Span<int> labels) { return Checks.Status(Native.foresim_env_render(this, slot, width, height, ref MemoryMarshal.GetReference(rgb), Checks.Length(rgb.Length), ref MemoryMarshal.GetReference(depth), Checks.Length(depth.Length), ref MemoryMarshal.GetReference(labels), Checks.Length(labels.Length))); }
        public int GetResult(int slot, Span<int> actions, out Result result) { return Checks.Status(Native.foresim_env_get_result(this, slot, ref MemoryMarshal.GetReference(actions), Checks.Length(actions.Length), out result, (UIntPtr)Marshal.SizeOf<Result>())); }
        public int TakeScore(out Score score) { return Checks.Status(Native.foresim_env_take_score(this, out score, (UIntPtr)Marshal.SizeOf<Score>())); }
        public int SnapshotSize() { return checked((int)Native.foresim_env_snapshot_size(this)); }
        public int GetSnapshot(int slot, Span<byte> bytes) { return Checks.Status(Native.foresim_env_get_snapshot(this, slot, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length))); }
        public int SetSnapshot(int slot, ReadOnlySpan<byte> bytes) { return Checks.Status(Native.foresim_env_set_snapshot(this, slot, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length))); }
    }

    public sealed class Planner : Handle
    {
        public static Planner CreateVin(Context context, ref VinConfig config) { Planner made; Checks.Status(Native.foresim_planner_create_vin(context, ref config, out made)); return made; }
        public static Planner CreateCosts(Context context, ref CostsConfig config) { Planner made; Checks.Status(Native.foresim_planner_create_costs(context, ref config, out made)); return made; }
        public static Planner CreateShortest(Context context) { Planner made; Checks.Status(Native.foresim_planner_create_shortest(context, out made)); return made; }
        public Planner CreateWithFrontEnd(ref FrontEndConfig config) { Array.Resize(ref config.Filters, 8); Array.Resize(ref config.Kernels, 8); Array.Resize(ref config.Pools, 8); Planner made; Checks.Status(Native.foresim_planner_create_with_front_end(this, ref config, out made)); return made; }
        public int GetFrontEndConfig(out FrontEndConfig config) { return Checks.Status(Native.foresim_planner_get_front_end_config(this, out config, (UIntPtr)Marshal.SizeOf<FrontEndConfig>())); }
        public static Planner Load(Context context, ReadOnlySpan<byte> bytes) { Planner made; Checks.Status(Native.foresim_planner_load(context, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out made)); return made; }
        public static Planner LoadFile(Context context, string path) { Planner made; Checks.Status(Native.foresim_planner_load_file(context, Checks.Text(path), out made)); return made; }
        public int Save(Span<byte> bytes, out int size) { UIntPtr counted; var answer = Checks.Status(Native.foresim_planner_save(this, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out counted)); size = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int SaveFile(string path) { return Checks.Status(Native.foresim_planner_save_file(this, Checks.Text(path))); }
        protected override bool ReleaseHandle() { Native.foresim_planner_destroy(handle); return true; }
        public int GetCostsConfig(out CostsConfig config) { return Checks.Status(Native.foresim_planner_get_costs_config(this, out config, (UIntPtr)Marshal.SizeOf<CostsConfig>())); }
        public int GetVinConfig(out VinConfig config) { return Checks.Status(Native.foresim_planner_get_vin_config(this, out config, (UIntPtr)Marshal.SizeOf<VinConfig>())); }
        public int SiteCount() { return checked((int)Native.foresim_planner_site_count(this)); }
        public int WeightCount() { return checked((int)Native.foresim_planner_weight_count(this)); }
        public int GetWeights(Span<float> weights) { return Checks.Status(Native.foresim_planner_get_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetWeights(ReadOnlySpan<float> weights) { return Checks.Status(Native.foresim_planner_set_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetTensor(string name, ReadOnlySpan<float> values) { return Checks.Status(Native.foresim_planner_set_tensor(this, Checks.Text(name), ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public static Planner CreateForDemos(ref CostsConfig config, Demos[] demos) { Planner made; using (var borrowed = new Borrowed(demos)) Checks.Status(Native.foresim_planner_create_for_demos(ref config, borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
    }

    public sealed class Plan : Handle
    {
        public static Plan Create(Planner planner, ref PlanConfig config) { Plan made; Checks.Status(Native.foresim_plan_create(planner, ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_plan_destroy(handle); return true; }
        public int SetMap(uint[] rectangle, ReadOnlySpan<byte> cells) { return Checks.Status(Native.foresim_plan_set_map(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(cells), Checks.Length(cells.Length))); }
        public int SetCosts(uint[] rectangle, ReadOnlySpan<float> factors) { return Checks.Status(Native.foresim_plan_set_costs(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(factors), Checks.Length(factors.Length))); }
        public int SetAllowedMoves(uint[] rectangle, ReadOnlySpan<byte> masks) { return Checks.Status(Native.foresim_plan_set_allowed_moves(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(masks), Checks.Length(masks.Length))); }
        public int SetFeatures(uint[] rectangle, ReadOnlySpan<float> features) { return Checks.Status(Native.foresim_plan_set_features(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(features), Checks.Length(features.Length))); }
        public int SetImage(ReadOnlySpan<float> image) { return Checks.Status(Native.foresim_plan_set_image(this, ref MemoryMarshal.GetReference(image), Checks.Length(image.Length))); }
        public int Hazards(Span<float> hazards) { return Checks.Status(Native.foresim_plan_hazards(this, ref MemoryMarshal.GetReference(hazards), Checks.Length(hazards.Length))); }
        public int SetGoals(ReadOnlySpan<double> goals) { return Checks.Status(Native.foresim_plan_set_goals(this, ref MemoryMarshal.GetReference(goals), Checks.Length(goals.Length))); }
        public int SetTrip(double fromX, double fromY, double toX, double toY) { return Checks.Status(Native.foresim_plan_set_trip(this, fromX, fromY, toX, toY)); }
        public int Solve(ulong budget) { return Checks.Status(Native.foresim_plan_solve(this, budget)); }
        public int GoalStatus() { return Checks.Status(Native.foresim_plan_goal_status(this)); }
        public int Route(double fromX, double fromY, double toX, double toY, uint shape, Span<double> points, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_plan_route(this, fromX, fromY, toX, toY, shape, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Routes(ReadOnlySpan<double> trips, uint shape, Span<double> points, Span<int> outcomes, Span<double> measures, out int served) { UIntPtr counted; var answer = Checks.Status(Native.foresim_plan_routes(this, ref MemoryMarshal.GetReference(trips), Checks.Length(trips.Length), shape, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), ref MemoryMarshal.GetReference(outcomes), Checks.Length(outcomes.Length), ref MemoryMarshal.GetReference(measures), Checks.Length(measures.Length), out counted)); served = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int CreateIndex(ulong bytes) { return Checks.Status(Native.foresim_plan_create_index(this, (UIntPtr)bytes)); }
        public int UpdateIndex(ulong budget) { return Checks.Status(Native.foresim_plan_update_index(this, budget)); }
        public int Path(double x, double y, Span<double> points, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_plan_path(this, x, y, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int SmoothPath(double x, double y, Span<double> points, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_plan_smooth_path(this, x, y, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Values(Span<float> values) { return Checks.Status(Native.foresim_plan_values(this, ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int Moves(Span<byte> moves) { return Checks.Status(Native.foresim_plan_moves(this, ref MemoryMarshal.GetReference(moves), Checks.Length(moves.Length))); }
        public int Logits(Span<float> logits) { return Checks.Status(Native.foresim_plan_logits(this, ref MemoryMarshal.GetReference(logits), Checks.Length(logits.Length))); }
        public int Sample(ReadOnlySpan<double> positions, Span<double> directions, Span<float> values) { return Checks.Status(Native.foresim_plan_sample(this, ref MemoryMarshal.GetReference(positions), Checks.Length(positions.Length), ref MemoryMarshal.GetReference(directions), Checks.Length(directions.Length), ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int ToCells(ReadOnlySpan<double> positions, Span<int> cells) { return Checks.Status(Native.foresim_plan_to_cells(this, ref MemoryMarshal.GetReference(positions), ref MemoryMarshal.GetReference(cells), Checks.Length(positions.Length, cells.Length))); }
        public int ToPositions(ReadOnlySpan<int> cells, Span<double> positions) { return Checks.Status(Native.foresim_plan_to_positions(this, ref MemoryMarshal.GetReference(cells), ref MemoryMarshal.GetReference(positions), Checks.Length(cells.Length, positions.Length))); }
        public int Site(out int site) { return Checks.Status(Native.foresim_plan_site(this, out site)); }
        public int Costs(Span<float> costs) { return Checks.Status(Native.foresim_plan_costs(this, ref MemoryMarshal.GetReference(costs), Checks.Length(costs.Length))); }
        public int PathCost(ReadOnlySpan<double> points, out double cost, out double distance) { return Checks.Status(Native.foresim_plan_path_cost(this, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out cost, out distance)); }
        public int Smooth(Span<double> points, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_plan_smooth(this, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Backward(ReadOnlySpan<float> dValues, ReadOnlySpan<float> dLogits, Span<float> dFactors) { return Checks.Status(Native.foresim_plan_backward(this, ref MemoryMarshal.GetReference(dValues), Checks.Length(dValues.Length), ref MemoryMarshal.GetReference(dLogits), Checks.Length(dLogits.Length), ref MemoryMarshal.GetReference(dFactors), Checks.Length(dFactors.Length))); }
        public static Plan CreateOnTerrain(NavTerrain terrain) { Plan made; Checks.Status(Native.foresim_plan_create_on_terrain(terrain, out made)); return made; }
    }

    public sealed class NavTerrain : Handle
    {
        public static NavTerrain Create(Planner planner, ref PlanConfig config) { NavTerrain made; Checks.Status(Native.foresim_terrain_create(planner, ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_terrain_destroy(handle); return true; }
        public int SetMap(uint[] rectangle, ReadOnlySpan<byte> cells) { return Checks.Status(Native.foresim_terrain_set_map(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(cells), Checks.Length(cells.Length))); }
        public int SetCosts(uint[] rectangle, ReadOnlySpan<float> factors) { return Checks.Status(Native.foresim_terrain_set_costs(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(factors), Checks.Length(factors.Length))); }
        public int SetAllowedMoves(uint[] rectangle, ReadOnlySpan<byte> masks) { return Checks.Status(Native.foresim_terrain_set_allowed_moves(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(masks), Checks.Length(masks.Length))); }
        public int SetFeatures(uint[] rectangle, ReadOnlySpan<float> features) { return Checks.Status(Native.foresim_terrain_set_features(this, Checks.Sized(rectangle, 4), ref MemoryMarshal.GetReference(features), Checks.Length(features.Length))); }
        public int SetImage(ReadOnlySpan<float> image) { return Checks.Status(Native.foresim_terrain_set_image(this, ref MemoryMarshal.GetReference(image), Checks.Length(image.Length))); }
        public int SetOrigin(double x, double y) { return Checks.Status(Native.foresim_terrain_set_origin(this, x, y)); }
        public int Update(ulong budget) { return Checks.Status(Native.foresim_terrain_update(this, budget)); }
        public int CreateIndex(ulong bytes) { return Checks.Status(Native.foresim_terrain_create_index(this, (UIntPtr)bytes)); }
        public int UpdateIndex(ulong budget) { return Checks.Status(Native.foresim_terrain_update_index(this, budget)); }
        public int NearestFree(double x, double y, double range, out double freeX, out double freeY) { return Checks.Status(Native.foresim_terrain_nearest_free(this, x, y, range, out freeX, out freeY)); }
        public int LineOfSight(double fromX, double fromY, double toX, double toY, out double distance) { return Checks.Status(Native.foresim_terrain_line_of_sight(this, fromX, fromY, toX, toY, out distance)); }
        public int WallDistances(double range, ReadOnlySpan<double> positions, Span<double> distances) { return Checks.Status(Native.foresim_terrain_wall_distances(this, range, ref MemoryMarshal.GetReference(positions), Checks.Length(positions.Length), ref MemoryMarshal.GetReference(distances), Checks.Length(distances.Length))); }
    }

    public sealed class PosePlan : Handle
    {
        public static PosePlan Create(NavTerrain terrain, ReadOnlySpan<double> footprint, ref PosePlanConfig config) { PosePlan made; Checks.Status(Native.foresim_pose_plan_create(terrain, ref MemoryMarshal.GetReference(footprint), Checks.Length(footprint.Length), ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_pose_plan_destroy(handle); return true; }
        public int SetTrip(double[] start, ReadOnlySpan<double> goal, ReadOnlySpan<double> vias) { return Checks.Status(Native.foresim_pose_plan_set_trip(this, Checks.Sized(start, 3), ref MemoryMarshal.GetReference(goal), Checks.Length(goal.Length), ref MemoryMarshal.GetReference(vias), Checks.Length(vias.Length))); }
        public int Solve(ulong budget) { return Checks.Status(Native.foresim_pose_plan_solve(this, budget)); }
        public int GetSummary(out PoseSummary summary) { return Checks.Status(Native.foresim_pose_plan_get_summary(this, out summary, (UIntPtr)Marshal.SizeOf<PoseSummary>())); }
        public string Explain() { var answer = Marshal.PtrToStringUTF8(Native.foresim_pose_plan_explain(this)); GC.KeepAlive(this); return answer; }
        public int Path(Span<double> poses, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_pose_plan_path(this, ref MemoryMarshal.GetReference(poses), Checks.Length(poses.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Fits(ReadOnlySpan<double> poses, Span<byte> fits) { return Checks.Status(Native.foresim_pose_plan_fits(this, ref MemoryMarshal.GetReference(poses), Checks.Length(poses.Length), ref MemoryMarshal.GetReference(fits), Checks.Length(fits.Length))); }
    }

    public sealed class Graph : Handle
    {
        public static Graph Create(Context context, ReadOnlySpan<uint> starts, ReadOnlySpan<uint> targets) { Graph made; Checks.Status(Native.foresim_graph_create(context, ref MemoryMarshal.GetReference(starts), Checks.Length(starts.Length), ref MemoryMarshal.GetReference(targets), Checks.Length(targets.Length), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_graph_destroy(handle); return true; }
    }

    public sealed class GraphPlan : Handle
    {
        public static GraphPlan Create(Graph graph, ref GraphPlanConfig config) { GraphPlan made; Checks.Status(Native.foresim_graph_plan_create(graph, ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_graph_plan_destroy(handle); return true; }
        public int Solve(ReadOnlySpan<float> nodeRewards, ReadOnlySpan<float> edgeRewards) { return Checks.Status(Native.foresim_graph_plan_solve(this, ref MemoryMarshal.GetReference(nodeRewards), Checks.Length(nodeRewards.Length), ref MemoryMarshal.GetReference(edgeRewards), Checks.Length(edgeRewards.Length))); }
        public int Values(Span<float> values) { return Checks.Status(Native.foresim_graph_plan_values(this, ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int Path(uint start, Span<uint> nodes, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_graph_plan_path(this, start, ref MemoryMarshal.GetReference(nodes), Checks.Length(nodes.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Backward(ReadOnlySpan<float> dValues, Span<float> dNodeRewards, Span<float> dEdgeRewards) { return Checks.Status(Native.foresim_graph_plan_backward(this, ref MemoryMarshal.GetReference(dValues), Checks.Length(dValues.Length), ref MemoryMarshal.GetReference(dNodeRewards), Checks.Length(dNodeRewards.Length), ref MemoryMarshal.GetReference(dEdgeRewards), Checks.Length(dEdgeRewards.Length))); }
    }

    public sealed class GraphTrip : Handle
    {
        public static GraphTrip Create(Graph graph) { GraphTrip made; Checks.Status(Native.foresim_graph_trip_create(graph, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_graph_trip_destroy(handle); return true; }
        public int SetEnds(uint start, uint goal) { return Checks.Status(Native.foresim_graph_trip_set_ends(this, start, goal)); }
        public int Solve(ReadOnlySpan<float> edgeRewards, ulong budget) { return Checks.Status(Native.foresim_graph_trip_solve(this, ref MemoryMarshal.GetReference(edgeRewards), Checks.Length(edgeRewards.Length), budget)); }
        public int Path(Span<uint> nodes, out int count, out double reward) { UIntPtr counted; var answer = Checks.Status(Native.foresim_graph_trip_path(this, ref MemoryMarshal.GetReference(nodes), Checks.Length(nodes.Length), out counted, out reward)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
    }

    public sealed class Imagination : Handle
    {
        public static Imagination Create(Context context, ref ImaginationConfig config) { Imagination made; Checks.Status(Native.foresim_imagination_create(context, ref config, out made)); return made; }
        public static Imagination Load(Context context, ReadOnlySpan<byte> bytes) { Imagination made; Checks.Status(Native.foresim_imagination_load(context, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out made)); return made; }
        public static Imagination LoadFile(Context context, string path) { Imagination made; Checks.Status(Native.foresim_imagination_load_file(context, Checks.Text(path), out made)); return made; }
        public int Save(Span<byte> bytes, out int size) { UIntPtr counted; var answer = Checks.Status(Native.foresim_imagination_save(this, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out counted)); size = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int SaveFile(string path) { return Checks.Status(Native.foresim_imagination_save_file(this, Checks.Text(path))); }
        protected override bool ReleaseHandle() { Native.foresim_imagination_destroy(handle); return true; }
        public int GetConfig(out ImaginationConfig config) { return Checks.Status(Native.foresim_imagination_get_config(this, out config, (UIntPtr)Marshal.SizeOf<ImaginationConfig>())); }
        public int WeightCount() { return checked((int)Native.foresim_imagination_weight_count(this)); }
        public int GetWeights(Span<float> weights) { return Checks.Status(Native.foresim_imagination_get_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetWeights(ReadOnlySpan<float> weights) { return Checks.Status(Native.foresim_imagination_set_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetTensor(string name, ReadOnlySpan<float> values) { return Checks.Status(Native.foresim_imagination_set_tensor(this, Checks.Text(name), ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int Imagine(ReadOnlySpan<float> firstState, ReadOnlySpan<float> goal, Span<float> imagined) { return Checks.Status(Native.foresim_imagination_imagine(this, ref MemoryMarshal.GetReference(firstState), Checks.Length(firstState.Length), ref MemoryMarshal.GetReference(goal), Checks.Length(goal.Length), ref MemoryMarshal.GetReference(imagined), Checks.Length(imagined.Length))); }
        public int Attend(ReadOnlySpan<float> states, Span<float> weights, out int subgoal) { UIntPtr counted; var answer = Checks.Status(Native.foresim_imagination_attend(this, ref MemoryMarshal.GetReference(states), Checks.Length(states.Length), ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length), out counted)); subgoal = checked((int)counted); GC.KeepAlive(this); return answer; }
    }

    public sealed class Policy : Handle
    {
        public static Policy Create(Context context, ref PolicyConfig config) { Array.Resize(ref config.Filters, 8); Array.Resize(ref config.Kernels, 8); Array.Resize(ref config.Strides, 8); Array.Resize(ref config.Pools, 8); Array.Resize(ref config.BranchSizes, 32); Policy made; Checks.Status(Native.foresim_policy_create(context, ref config, out made)); return made; }
        public static Policy Load(Context context, ReadOnlySpan<byte> bytes) { Policy made; Checks.Status(Native.foresim_policy_load(context, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out made)); return made; }
        public static Policy LoadFile(Context context, string path) { Policy made; Checks.Status(Native.foresim_policy_load_file(context, Checks.Text(path), out made)); return made; }
        public int Save(Span<byte> bytes, out int size) { UIntPtr counted; var answer = Checks.Status(Native.foresim_policy_save(this, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out counted)); size = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int SaveFile(string path) { return Checks.Status(Native.foresim_policy_save_file(this, Checks.Text(path))); }
        protected override bool ReleaseHandle() { Native.foresim_policy_destroy(handle); return true; }
        public int GetConfig(out PolicyConfig config) { var answer = Checks.Status(Native.foresim_policy_get_config(this, out config, (UIntPtr)Marshal.SizeOf<PolicyConfig>())); config.Layout = config.Layout; config.Spaces = config.Spaces; GC.KeepAlive(this); return answer; }
        public Imagination Imagination() { Imagination made; Checks.Status(Native.foresim_policy_imagination(this, out made)); return made; }
        public int WeightCount() { return checked((int)Native.foresim_policy_weight_count(this)); }
        public int GetWeights(Span<float> weights) { return Checks.Status(Native.foresim_policy_get_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetWeights(ReadOnlySpan<float> weights) { return Checks.Status(Native.foresim_policy_set_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetTensor(string name, ReadOnlySpan<float> values) { return Checks.Status(Native.foresim_policy_set_tensor(this, Checks.Text(name), ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int SetActionBounds(ReadOnlySpan<float> low, ReadOnlySpan<float> high) { return Checks.Status(Native.foresim_policy_set_action_bounds(this, ref MemoryMarshal.GetReference(low), ref MemoryMarshal.GetReference(high), Checks.Length(low.Length, high.Length))); }
    }

    public sealed class Agents : Handle
    {
        public static Agents Create(Policy policy, ref AgentsConfig config) { Agents made; Checks.Status(Native.foresim_agents_create(policy, ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_agents_destroy(handle); return true; }
        public int Reset(int slot, ulong seed) { return Checks.Status(Native.foresim_agents_reset(this, slot, seed)); }
        public int Act(ReadOnlySpan<float> observations, ReadOnlySpan<byte> masks, Span<int> actions) { return Checks.Status(Native.foresim_agents_act(this, ref MemoryMarshal.GetReference(observations), Checks.Length(observations.Length), ref MemoryMarshal.GetReference(masks), Checks.Length(masks.Length), ref MemoryMarshal.GetReference(actions), Checks.Length(actions.Length))); }
        public int ActContinuous(ReadOnlySpan<float> observations, Span<float> controls) { return Checks.Status(Native.foresim_agents_act_continuous(this, ref MemoryMarshal.GetReference(observations), Checks.Length(observations.Length), ref MemoryMarshal.GetReference(controls), Checks.Length(controls.Length))); }
        public int Read(int slot, uint what, Span<float> values) { return Checks.Status(Native.foresim_agents_read(this, slot, what, ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int SetImagined(int slot, ReadOnlySpan<float> imagined) { return Checks.Status(Native.foresim_agents_set_imagined(this, slot, ref MemoryMarshal.GetReference(imagined), Checks.Length(imagined.Length))); }
        public int SnapshotSize() { return checked((int)Native.foresim_agents_snapshot_size(this)); }
        public int GetSnapshot(int slot, Span<byte> bytes) { return Checks.Status(Native.foresim_agents_get_snapshot(this, slot, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length))); }
        public int SetSnapshot(int slot, ReadOnlySpan<byte> bytes) { return Checks.Status(Native.foresim_agents_set_snapshot(this, slot, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length))); }
    }

    public sealed class Trainer : Handle
    {
        public static Trainer CreateImitation(Planner planner, ref ImitationConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_imitation(planner, ref config, out made)); return made; }
        public int Imitate(ReadOnlySpan<byte> obstacles, ReadOnlySpan<int> goals, ReadOnlySpan<byte> moveSets) { return Checks.Status(Native.foresim_trainer_imitate(this, ref MemoryMarshal.GetReference(obstacles), Checks.Length(obstacles.Length), ref MemoryMarshal.GetReference(goals), Checks.Length(goals.Length), ref MemoryMarshal.GetReference(moveSets), Checks.Length(moveSets.Length))); }
        public int Predict(ReadOnlySpan<float> inputs, Span<float> logits) { return Checks.Status(Native.foresim_trainer_predict(this, ref MemoryMarshal.GetReference(inputs), Checks.Length(inputs.Length), ref MemoryMarshal.GetReference(logits), Checks.Length(logits.Length))); }
        public int Propagate(ReadOnlySpan<float> inputs, ReadOnlySpan<float> dLogits, Span<float> dInputs) { return Checks.Status(Native.foresim_trainer_propagate(this, ref MemoryMarshal.GetReference(inputs), Checks.Length(inputs.Length), ref MemoryMarshal.GetReference(dLogits), Checks.Length(dLogits.Length), ref MemoryMarshal.GetReference(dInputs), Checks.Length(dInputs.Length))); }
        public static Trainer CreateWatching(Planner planner, ref ImitationConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_watching(planner, ref config, out made)); return made; }
        public int Watch(ReadOnlySpan<float> images, ReadOnlySpan<int> goals, ReadOnlySpan<byte> moveSets) { return Checks.Status(Native.foresim_trainer_watch(this, ref MemoryMarshal.GetReference(images), Checks.Length(images.Length), ref MemoryMarshal.GetReference(goals), Checks.Length(goals.Length), ref MemoryMarshal.GetReference(moveSets), Checks.Length(moveSets.Length))); }
        public int Classify(ReadOnlySpan<float> images, ReadOnlySpan<byte> obstacles) { return Checks.Status(Native.foresim_trainer_classify(this, ref MemoryMarshal.GetReference(images), Checks.Length(images.Length), ref MemoryMarshal.GetReference(obstacles), Checks.Length(obstacles.Length))); }
        public static Trainer CreateFollowing(Planner planner, ref FollowingConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_following(planner, ref config, out made)); return made; }
        public int Follow(Plan plan, ReadOnlySpan<double> poses, ReadOnlySpan<UIntPtr> runSizes) { return Checks.Status(Native.foresim_trainer_follow(this, plan, ref MemoryMarshal.GetReference(poses), Checks.Length(poses.Length), ref MemoryMarshal.GetReference(runSizes), Checks.Length(runSizes.Length))); }
        public static Trainer CreateActorCritic(Policy policy, ref ActorCriticConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_actor_critic(policy, ref config, out made)); return made; }
        public int Act(ReadOnlySpan<float> observations, ReadOnlySpan<byte> masks, Span<int> actions, out uint running) { return Checks.Status(Native.foresim_trainer_act(this, ref MemoryMarshal.GetReference(observations), Checks.Length(observations.Length), ref MemoryMarshal.GetReference(masks), Checks.Length(masks.Length), ref MemoryMarshal.GetReference(actions), Checks.Length(actions.Length), out running)); }
        public int ActContinuous(ReadOnlySpan<float> observations, Span<float> controls, out uint running) { return Checks.Status(Native.foresim_trainer_act_continuous(this, ref MemoryMarshal.GetReference(observations), Checks.Length(observations.Length), ref MemoryMarshal.GetReference(controls), Checks.Length(controls.Length), out running)); }
        public int Teach(ReadOnlySpan<byte> accepted) { return Checks.Status(Native.foresim_trainer_teach(this, ref MemoryMarshal.GetReference(accepted), Checks.Length(accepted.Length))); }
        public int TeachContinuous(ReadOnlySpan<float> controls) { return Checks.Status(Native.foresim_trainer_teach_continuous(this, ref MemoryMarshal.GetReference(controls), Checks.Length(controls.Length))); }
        public int Record(ReadOnlySpan<float> rewards, ReadOnlySpan<byte> outcomes) { return Checks.Status(Native.foresim_trainer_record(this, ref MemoryMarshal.GetReference(rewards), ref MemoryMarshal.GetReference(outcomes), Checks.Length(rewards.Length, outcomes.Length))); }
        public int Collect(Env env) { return Checks.Status(Native.foresim_trainer_collect(this, env)); }
        public int Backward() { return Checks.Status(Native.foresim_trainer_backward(this)); }
        public int SuccessesLength() { return checked((int)Native.foresim_trainer_successes_length(this)); }
        public int GetSuccesses(Span<float> successes) { return Checks.Status(Native.foresim_trainer_get_successes(this, ref MemoryMarshal.GetReference(successes), Checks.Length(successes.Length))); }
        public int SetSuccesses(ReadOnlySpan<float> successes) { return Checks.Status(Native.foresim_trainer_set_successes(this, ref MemoryMarshal.GetReference(successes), Checks.Length(successes.Length))); }
        public int Attention(int slot, Span<float> weights, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_trainer_attention(this, slot, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public static Trainer CreateForesight(Imagination imagination, ref ForesightConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_foresight(imagination, ref config, out made)); return made; }
        public int Review(ReadOnlySpan<float> states, ReadOnlySpan<float> rewards, uint outcome, out int subgoal) { UIntPtr counted; var answer = Checks.Status(Native.foresim_trainer_review(this, ref MemoryMarshal.GetReference(states), Checks.Length(states.Length), ref MemoryMarshal.GetReference(rewards), Checks.Length(rewards.Length), outcome, out counted)); subgoal = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Store(ReadOnlySpan<float> firstState, ReadOnlySpan<float> goal, ReadOnlySpan<float> subgoal) { return Checks.Status(Native.foresim_trainer_store(this, ref MemoryMarshal.GetReference(firstState), Checks.Length(firstState.Length), ref MemoryMarshal.GetReference(goal), Checks.Length(goal.Length), ref MemoryMarshal.GetReference(subgoal), Checks.Length(subgoal.Length))); }
        protected override bool ReleaseHandle() { Native.foresim_trainer_destroy(handle); return true; }
        public int Discard() { return Checks.Status(Native.foresim_trainer_discard(this)); }
        public int GradientLength() { return checked((int)Native.foresim_trainer_gradient_length(this)); }
        public int GetGradient(Span<float> gradient) { return Checks.Status(Native.foresim_trainer_get_gradient(this, ref MemoryMarshal.GetReference(gradient), Checks.Length(gradient.Length))); }
        public int SetGradient(ReadOnlySpan<float> gradient) { return Checks.Status(Native.foresim_trainer_set_gradient(this, ref MemoryMarshal.GetReference(gradient), Checks.Length(gradient.Length))); }
        public int Apply(float learningRate) { return Checks.Status(Native.foresim_trainer_apply(this, learningRate)); }
        public int GetProgress(out Progress progress) { return Checks.Status(Native.foresim_trainer_get_progress(this, out progress, (UIntPtr)Marshal.SizeOf<Progress>())); }
        public int SaveFile(string note, string path) { return Checks.Status(Native.foresim_trainer_save_file(this, Checks.Text(note), Checks.Text(path))); }
        public int Save(string note, Span<byte> bytes, out int size) { UIntPtr counted; var answer = Checks.Status(Native.foresim_trainer_save(this, Checks.Text(note), ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out counted)); size = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Restore(Archive checkpoint) { return Checks.Status(Native.foresim_trainer_restore(this, checkpoint)); }
        public static Trainer CreatePpo(Policy policy, ref PpoConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_ppo(policy, ref config, out made)); return made; }
        public int Restart(int slot, ReadOnlySpan<float> lastObservation) { return Checks.Status(Native.foresim_trainer_restart(this, slot, ref MemoryMarshal.GetReference(lastObservation), Checks.Length(lastObservation.Length))); }
        public int Learn(float learningRate) { return Checks.Status(Native.foresim_trainer_learn(this, learningRate)); }
        public int StatisticsLength() { return checked((int)Native.foresim_trainer_statistics_length(this)); }
        public int GetStatistics(Span<double> statistics) { return Checks.Status(Native.foresim_trainer_get_statistics(this, ref MemoryMarshal.GetReference(statistics), Checks.Length(statistics.Length))); }
        public int Estimate(ReadOnlySpan<double> statistics, out uint updates) { return Checks.Status(Native.foresim_trainer_estimate(this, ref MemoryMarshal.GetReference(statistics), Checks.Length(statistics.Length), out updates)); }
        public static Trainer CreateStudy(Planner planner, ref StudyConfig config, Demos[] demos) { Trainer made; using (var borrowed = new Borrowed(demos)) Checks.Status(Native.foresim_trainer_create_study(planner, ref config, borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
        public int Study(out double done) { return Checks.Status(Native.foresim_trainer_study(this, out done)); }
        public int GetHeldOut(out HeldOut heldOut) { return Checks.Status(Native.foresim_trainer_get_held_out(this, out heldOut, (UIntPtr)Marshal.SizeOf<HeldOut>())); }
        public static Trainer CreateFromRecipe(Policy policy, ref Recipe recipe) { Trainer made; Checks.Status(Native.foresim_trainer_create_from_recipe(policy, ref recipe, out made)); return made; }
        public static Trainer CreateHindsight(Predictor predictor, ref HindsightConfig config) { Trainer made; Checks.Status(Native.foresim_trainer_create_hindsight(predictor, ref config, out made)); return made; }
        public int LookBack(Mapper mapper) { return Checks.Status(Native.foresim_trainer_look_back(this, mapper)); }
        public int Rehearse() { return Checks.Status(Native.foresim_trainer_rehearse(this)); }
        public static Trainer CreatePractice(Predictor predictor, ref PracticeConfig config, Room[] rooms) { Trainer made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_trainer_create_practice(predictor, ref config, borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
        public int Practise(out double done) { return Checks.Status(Native.foresim_trainer_practise(this, out done)); }
    }

    public sealed class Demos : Handle
    {
        public static Demos Create(Plan plan, ReadOnlySpan<double> poses, ReadOnlySpan<double> times, ReadOnlySpan<UIntPtr> runSizes) { Demos made; Checks.Status(Native.foresim_demos_create(plan, ref MemoryMarshal.GetReference(poses), Checks.Length(poses.Length), ref MemoryMarshal.GetReference(times), Checks.Length(times.Length), ref MemoryMarshal.GetReference(runSizes), Checks.Length(runSizes.Length), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_demos_destroy(handle); return true; }
        public int Count() { return checked((int)Native.foresim_demos_count(this)); }
        public int Trip(ulong index, Span<double> points, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_demos_trip(this, (UIntPtr)index, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int Measure(ulong index, Plan plan, out double distance) { return Checks.Status(Native.foresim_demos_measure(this, (UIntPtr)index, plan, out distance)); }
    }

    public sealed class Curriculum : Handle
    {
        public static Curriculum Create(Context context, ref Recipe recipe, Room[] rooms) { Curriculum made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_curriculum_create(context, ref recipe, borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_curriculum_destroy(handle); return true; }
        public int PolicyConfig(out PolicyConfig config) { var answer = Checks.Status(Native.foresim_curriculum_policy_config(this, out config, (UIntPtr)Marshal.SizeOf<PolicyConfig>())); config.Layout = config.Layout; config.Spaces = config.Spaces; GC.KeepAlive(this); return answer; }
        public int Collect(Trainer trainer) { return Checks.Status(Native.foresim_curriculum_collect(this, trainer)); }
        public Env Env(ulong steps) { Env made; Checks.Status(Native.foresim_curriculum_env(this, steps, out made)); return made; }
    }

    public sealed class Predictor : Handle
    {
        public static Predictor Create(Context context, ref PredictorConfig config) { Predictor made; Checks.Status(Native.foresim_predictor_create(context, ref config, out made)); return made; }
        public static Predictor Load(Context context, ReadOnlySpan<byte> bytes) { Predictor made; Checks.Status(Native.foresim_predictor_load(context, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out made)); return made; }
        public static Predictor LoadFile(Context context, string path) { Predictor made; Checks.Status(Native.foresim_predictor_load_file(context, Checks.Text(path), out made)); return made; }
        public int Save(Span<byte> bytes, out int size) { UIntPtr counted; var answer = Checks.Status(Native.foresim_predictor_save(this, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out counted)); size = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int SaveFile(string path) { return Checks.Status(Native.foresim_predictor_save_file(this, Checks.Text(path))); }
        protected override bool ReleaseHandle() { Native.foresim_predictor_destroy(handle); return true; }
        public int GetConfig(out PredictorConfig config) { var answer = Checks.Status(Native.foresim_predictor_get_config(this, out config, (UIntPtr)Marshal.SizeOf<PredictorConfig>())); config.ClassNames = config.ClassNames; GC.KeepAlive(this); return answer; }
        public int WeightCount() { return checked((int)Native.foresim_predictor_weight_count(this)); }
        public int GetWeights(Span<float> weights) { return Checks.Status(Native.foresim_predictor_get_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
        public int SetWeights(ReadOnlySpan<float> weights) { return Checks.Status(Native.foresim_predictor_set_weights(this, ref MemoryMarshal.GetReference(weights), Checks.Length(weights.Length))); }
    }

    public sealed class Mapper : Handle
    {
        public static Mapper Create(Predictor predictor, ref MapperConfig config) { Mapper made; Checks.Status(Native.foresim_mapper_create(predictor, ref config, out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_mapper_destroy(handle); return true; }
        public int ClassIndex(string name) { return Native.foresim_mapper_class_index(this, Checks.Text(name)); }
        public int Reset() { return Checks.Status(Native.foresim_mapper_reset(this)); }
        public int Search(int target) { return Checks.Status(Native.foresim_mapper_search(this, target)); }
        public int Step(ref Senses senses, out Advice advice) { return Checks.Status(Native.foresim_mapper_step(this, ref senses, out advice, (UIntPtr)Marshal.SizeOf<Advice>())); }
        public int Route(Span<double> points, out int count) { UIntPtr counted; var answer = Checks.Status(Native.foresim_mapper_route(this, ref MemoryMarshal.GetReference(points), Checks.Length(points.Length), out counted)); count = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int GetExtent(out MapperExtent extent) { return Checks.Status(Native.foresim_mapper_get_extent(this, out extent, (UIntPtr)Marshal.SizeOf<MapperExtent>())); }
        public int Read(uint layer, Span<float> values) { return Checks.Status(Native.foresim_mapper_read(this, layer, ref MemoryMarshal.GetReference(values), Checks.Length(values.Length))); }
        public int Objects(Span<int> classes, Span<double> positions) { return Checks.Status(Native.foresim_mapper_objects(this, ref MemoryMarshal.GetReference(classes), Checks.Length(classes.Length), ref MemoryMarshal.GetReference(positions), Checks.Length(positions.Length))); }
        public int SetMap(ReadOnlySpan<sbyte> cells, uint width, double resolution, double[] origin) { return Checks.Status(Native.foresim_mapper_set_map(this, ref MemoryMarshal.GetReference(cells), Checks.Length(cells.Length), width, resolution, Checks.Sized(origin, 3))); }
        public int Save(Span<byte> bytes, out int size) { UIntPtr counted; var answer = Checks.Status(Native.foresim_mapper_save(this, ref MemoryMarshal.GetReference(bytes), Checks.Length(bytes.Length), out counted)); size = checked((int)counted); GC.KeepAlive(this); return answer; }
        public int SaveFile(string path) { return Checks.Status(Native.foresim_mapper_save_file(this, Checks.Text(path))); }
        public int Restore(Archive map) { return Checks.Status(Native.foresim_mapper_restore(this, map)); }
    }

    public sealed class Robot : Handle
    {
        public static Robot Create(Context context, ref RobotConfig config, Room[] rooms) { Robot made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_robot_create(context, ref config, borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_robot_destroy(handle); return true; }
        public int MapperConfig(out MapperConfig config) { var answer = Checks.Status(Native.foresim_robot_mapper_config(this, out config, (UIntPtr)Marshal.SizeOf<MapperConfig>())); config.ClassNames = config.ClassNames; GC.KeepAlive(this); return answer; }
        public int Reset(ulong seed) { return Checks.Status(Native.foresim_robot_reset(this, seed)); }
        public int Start(ref Errand errand) { return Checks.Status(Native.foresim_robot_start(this, ref errand)); }
        public int Sense(out Senses senses) { return Checks.Status(Native.foresim_robot_sense(this, out senses, (UIntPtr)Marshal.SizeOf<Senses>())); }
        public int Drive(ref Advice advice, out uint outcome) { return Checks.Status(Native.foresim_robot_drive(this, ref advice, out outcome)); }
        public int Run(Mapper mapper) { return Checks.Status(Native.foresim_robot_run(this, mapper)); }
        public int GetErrand(out Errand errand) { return Checks.Status(Native.foresim_robot_get_errand(this, out errand, (UIntPtr)Marshal.SizeOf<Errand>())); }
        public int GetResult(Span<double> poses, out RobotResult result) { return Checks.Status(Native.foresim_robot_get_result(this, ref MemoryMarshal.GetReference(poses), Checks.Length(poses.Length), out result, (UIntPtr)Marshal.SizeOf<RobotResult>())); }
    }

    public sealed class Map : Handle
    {
        public static Map Read(string path) { Native.LoadCore(); Map made; Checks.Status(Native.foresim_map_read(Checks.Text(path), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_map_destroy(handle); return true; }
        public MapContents? GetContents() { var answer = Checks.Read<MapContents>(Native.foresim_map_get_contents(this)); GC.KeepAlive(this); return answer; }
        public string Notice(ulong index) { var answer = Marshal.PtrToStringUTF8(Native.foresim_map_notice(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
        public uint HoldsCosts() { return Native.foresim_map_holds_costs(this); }
        public int PlanConfig(out PlanConfig config) { return Checks.Status(Native.foresim_map_plan_config(this, out config, (UIntPtr)Marshal.SizeOf<PlanConfig>())); }
        public static int Write(string yamlPath, ref MapContents contents) { Native.LoadCore(); return Checks.Status(Native.foresim_map_write(Checks.Text(yamlPath), ref contents)); }
        public static int WriteCosts(string yamlPath, ref MapContents contents) { Native.LoadCore(); return Checks.Status(Native.foresim_map_write_costs(Checks.Text(yamlPath), ref contents)); }
    }

    public sealed class Scenario : Handle
    {
        public static Scenario Read(string path) { Native.LoadCore(); Scenario made; Checks.Status(Native.foresim_scenario_read(Checks.Text(path), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_scenario_destroy(handle); return true; }
        public int Count() { return checked((int)Native.foresim_scenario_count(this)); }
        public ScenarioRow? Get(ulong index) { var answer = Checks.Read<ScenarioRow>(Native.foresim_scenario_get(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
    }

    public sealed class TripList : Handle
    {
        public static TripList Read(string path) { Native.LoadCore(); TripList made; Checks.Status(Native.foresim_trip_list_read(Checks.Text(path), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_trip_list_destroy(handle); return true; }
        public int Count() { return checked((int)Native.foresim_trip_list_count(this)); }
        public TripRow? Get(ulong index) { var answer = Checks.Read<TripRow>(Native.foresim_trip_list_get(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
    }

    public sealed class PoseLog : Handle
    {
        public static PoseLog Read(string path) { Native.LoadCore(); PoseLog made; Checks.Status(Native.foresim_pose_log_read(Checks.Text(path), out made)); return made; }
        public static PoseLog ReadColumns(string path, string columns) { Native.LoadCore(); PoseLog made; Checks.Status(Native.foresim_pose_log_read_columns(Checks.Text(path), Checks.Text(columns), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_pose_log_destroy(handle); return true; }
        public int Count() { return checked((int)Native.foresim_pose_log_count(this)); }
        public IntPtr Positions() { var answer = Native.foresim_pose_log_positions(this); GC.KeepAlive(this); return answer; }
        public IntPtr Times() { var answer = Native.foresim_pose_log_times(this); GC.KeepAlive(this); return answer; }
        public int RunCount() { return checked((int)Native.foresim_pose_log_run_count(this)); }
        public IntPtr RunSizes() { var answer = Native.foresim_pose_log_run_sizes(this); GC.KeepAlive(this); return answer; }
        public string Columns() { var answer = Marshal.PtrToStringUTF8(Native.foresim_pose_log_columns(this)); GC.KeepAlive(this); return answer; }
        public string Notice(ulong index) { var answer = Marshal.PtrToStringUTF8(Native.foresim_pose_log_notice(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
    }

    public sealed class RoomSet : Handle
    {
        public static RoomSet Read(Context context, string folder) { Native.LoadCore(); RoomSet made; Checks.Status(Native.foresim_room_set_read(context, Checks.Text(folder), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_room_set_destroy(handle); return true; }
        public int Count() { return checked((int)Native.foresim_room_set_count(this)); }
        public IntPtr Rooms() { var answer = Native.foresim_room_set_rooms(this); GC.KeepAlive(this); return answer; }
    }

    public sealed class EpisodeList : Handle
    {
        public static EpisodeList Read(string path, Room[] rooms) { Native.LoadCore(); EpisodeList made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_episode_list_read(Checks.Text(path), borrowed.Pointers, Checks.Length(borrowed.Length), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_episode_list_destroy(handle); return true; }
        public int Count() { return checked((int)Native.foresim_episode_list_count(this)); }
        public Episode? Get(ulong index) { var answer = Checks.Read<Episode>(Native.foresim_episode_list_get(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
        public int Line(ulong index) { return checked((int)Native.foresim_episode_list_line(this, (UIntPtr)index)); }
        public static EpisodeList ReadErrands(string path, Room[] rooms, Mapper mapper) { Native.LoadCore(); EpisodeList made; using (var borrowed = new Borrowed(rooms)) Checks.Status(Native.foresim_episode_list_read_errands(Checks.Text(path), borrowed.Pointers, Checks.Length(borrowed.Length), mapper, out made)); return made; }
        public Errand? GetErrand(ulong index) { var answer = Checks.Read<Errand>(Native.foresim_episode_list_get_errand(this, (UIntPtr)index)); GC.KeepAlive(this); return answer; }
    }

    public sealed class GridData : Handle
    {
        public static GridData Read(Context context, string path) { Native.LoadCore(); GridData made; Checks.Status(Native.foresim_grid_data_read(context, Checks.Text(path), out made)); return made; }
        protected override bool ReleaseHandle() { Native.foresim_grid_data_destroy(handle); return true; }
        public GridProblems? Problems() { var answer = Checks.Read<GridProblems>(Native.foresim_grid_data_problems(this)); GC.KeepAlive(this); return answer; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ContextConfig
    {
        public uint StructSize;
        public uint Threads;
        public uint Cpu;
        public uint Products;
        public IntPtr Allocate;
        public IntPtr Release;
        public IntPtr ParallelFor;
        public IntPtr User;
        public static ContextConfig Default() { ContextConfig config; Checks.Status(Native.foresim_context_config_init(out config, (UIntPtr)Marshal.SizeOf<ContextConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Tensor
    {
        public uint StructSize;
        public uint Rank;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public ulong[] Shape;
        public ulong Bytes;
        IntPtr dtype; public string Dtype { get => Marshal.PtrToStringUTF8(dtype); set => dtype = Texts.Keep(value); }
        public IntPtr Data;
    }

    [StructLayout(LayoutKind.Sequential)] public struct GridworldConfig
    {
        public uint StructSize;
        public uint Width;
        public uint Height;
        public uint Moves;
        public uint Corners;
        public uint MaxObstacles;
        public static GridworldConfig Default() { GridworldConfig config; Checks.Status(Native.foresim_gridworld_config_init(out config, (UIntPtr)Marshal.SizeOf<GridworldConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Rollout
    {
        public uint StructSize;
        public uint Outcome;
        public uint Solvable;
        public uint CellCount;
        public double Length;
        public double Shortest;
    }

    [StructLayout(LayoutKind.Sequential)] public struct RoomContents
    {
        public uint StructSize;
        public uint Kind;
        public uint Split;
        public uint CellCount;
        public uint ObjectCount;
        public uint WallCount;
        public double GridStep;
        public double CameraHeight;
        IntPtr name; public string Name { get => Marshal.PtrToStringUTF8(name); set => name = Texts.Keep(value); }
        public IntPtr Cells;
        public IntPtr ObjectTypes;
        public IntPtr ObjectBoxes;
        public IntPtr ObjectFlags;
        public IntPtr Walls;
        public static RoomContents Default() { RoomContents contents; Checks.Status(Native.foresim_room_contents_init(out contents, (UIntPtr)Marshal.SizeOf<RoomContents>())); return contents; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ObjectnavConfig
    {
        public uint StructSize;
        public uint Slots;
        public uint MaxSteps;
        public uint Mirror;
        public uint Rearrange;
        public uint Sensor;
        public uint ImageSize;
        public uint ForMapper;
        public float Drift;
        public float Resize;
        public static ObjectnavConfig Default() { ObjectnavConfig config; Checks.Status(Native.foresim_objectnav_config_init(out config, (UIntPtr)Marshal.SizeOf<ObjectnavConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct GridnavConfig
    {
        public uint StructSize;
        public uint Slots;
        public uint Width;
        public uint Height;
        public uint Moves;
        public uint Corners;
        public uint MaxObstacles;
        public uint MaxSteps;
        public static GridnavConfig Default() { GridnavConfig config; Checks.Status(Native.foresim_gridnav_config_init(out config, (UIntPtr)Marshal.SizeOf<GridnavConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PointMassConfig
    {
        public uint StructSize;
        public uint Slots;
        public uint Width;
        public uint Height;
        public uint MaxObstacles;
        public uint MaxSteps;
        public uint SceneCount;
        public uint Reserved;
        public ulong SceneSeed;
        public static PointMassConfig Default() { PointMassConfig config; Checks.Status(Native.foresim_point_mass_config_init(out config, (UIntPtr)Marshal.SizeOf<PointMassConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct EnvShape
    {
        public uint StructSize;
        public uint Slots;
        public uint ObservationSize;
        public uint GoalSize;
        public uint ActionCount;
        public uint MaxSteps;
        IntPtr layout; public string Layout { get => Marshal.PtrToStringUTF8(layout); set => layout = Texts.Keep(value); }
        public uint ImageWidth;
        public uint ImageHeight;
        public uint ImageChannels;
        public uint DetectionCount;
        public uint DetectionSize;
        public uint AppearanceSize;
        public uint Continuous;
        public uint Reserved;
        public static EnvShape Default() { EnvShape shape; Checks.Status(Native.foresim_env_shape_init(out shape, (UIntPtr)Marshal.SizeOf<EnvShape>())); return shape; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Episode
    {
        public uint StructSize;
        public uint Room;
        public uint Target;
        public int Rotation;
        public int Horizon;
        public uint AllowUnsolvable;
        public double X;
        public double Z;
        public static Episode Default() { Episode episode; Checks.Status(Native.foresim_episode_init(out episode, (UIntPtr)Marshal.SizeOf<Episode>())); return episode; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Result
    {
        public uint StructSize;
        public uint Outcome;
        public uint Steps;
        public uint Shortest;
        public double Spl;
    }

    [StructLayout(LayoutKind.Sequential)] public struct Score
    {
        public uint StructSize;
        public uint Reserved;
        public ulong Episodes;
        public ulong LongEpisodes;
        public ulong Unsolvable;
        public double Success;
        public double Spl;
        public double LongSuccess;
        public double LongSpl;
    }

    [StructLayout(LayoutKind.Sequential)] public struct VinConfig
    {
        public uint StructSize;
        public uint Iterations;
        public uint Features;
        public uint Channels;
        public uint Moves;
        public uint Corners;
        public uint MovePrior;
        public uint CoarseIterations;
        public uint Transitions;
        public uint Symmetric;
        public ulong Seed;
        public static VinConfig Default() { VinConfig config; Checks.Status(Native.foresim_vin_config_init(out config, (UIntPtr)Marshal.SizeOf<VinConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct CostsConfig
    {
        public uint StructSize;
        public uint Moves;
        public uint Corners;
        public uint Hidden;
        public uint Reach;
        public uint Channels;
        public uint Compass;
        public uint Reserved;
        public ulong Seed;
        public double CellSize;
        public static CostsConfig Default() { CostsConfig config; Checks.Status(Native.foresim_costs_config_init(out config, (UIntPtr)Marshal.SizeOf<CostsConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct FrontEndConfig
    {
        public uint StructSize;
        public uint ImageChannels;
        public uint ConvolutionCount;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Filters;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Kernels;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Pools;
        public uint Reserved;
        public ulong Seed;
        public static FrontEndConfig Default() { FrontEndConfig config; Checks.Status(Native.foresim_front_end_config_init(out config, (UIntPtr)Marshal.SizeOf<FrontEndConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PlanConfig
    {
        public uint StructSize;
        public uint Width;
        public uint Height;
        public uint Encoding;
        public uint OccupiedFrom;
        public uint EnterUnknown;
        public uint Corners;
        public uint Rows;
        public uint CostPlanes;
        public uint OneWay;
        public double Resolution;
        public double OriginX;
        public double OriginY;
        public double OriginYaw;
        public double Radius;
        public double GradedWeight;
        public static PlanConfig Default() { PlanConfig config; Checks.Status(Native.foresim_plan_config_init(out config, (UIntPtr)Marshal.SizeOf<PlanConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PosePlanConfig
    {
        public uint StructSize;
        public uint Reverses;
        public double TurningRadius;
        public double ReverseFactor;
        public double Margin;
        public double Spacing;
        public uint States;
        public uint Reserved;
        public static PosePlanConfig Default() { PosePlanConfig config; Checks.Status(Native.foresim_pose_plan_config_init(out config, (UIntPtr)Marshal.SizeOf<PosePlanConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PoseSummary
    {
        public uint StructSize;
        public int Status;
        public uint Cause;
        public uint Stop;
        public uint Cusps;
        public uint States;
        public double Length;
        public double Cost;
    }

    [StructLayout(LayoutKind.Sequential)] public struct GraphPlanConfig
    {
        public uint StructSize;
        public uint Iterations;
        public float Discount;
        public float Temperature;
        public static GraphPlanConfig Default() { GraphPlanConfig config; Checks.Status(Native.foresim_graph_plan_config_init(out config, (UIntPtr)Marshal.SizeOf<GraphPlanConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ImaginationConfig
    {
        public uint StructSize;
        public uint StateSize;
        public uint GoalSize;
        public uint KeySize;
        public uint LayerSize;
        public uint BottleneckSize;
        public ulong Seed;
        public static ImaginationConfig Default() { ImaginationConfig config; Checks.Status(Native.foresim_imagination_config_init(out config, (UIntPtr)Marshal.SizeOf<ImaginationConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PolicyConfig
    {
        public uint StructSize;
        public uint ObservationSize;
        public uint GoalSize;
        public uint ActionCount;
        public uint EncoderSize;
        public uint StateSize;
        public uint HeadSize;
        public uint Imagine;
        public uint KeySize;
        public uint LayerSize;
        public uint BottleneckSize;
        public float ImaginationScale;
        public ulong Seed;
        IntPtr layout; public string Layout { get => Marshal.PtrToStringUTF8(layout); set => layout = Texts.Keep(value); }
        public uint ImageWidth;
        public uint ImageHeight;
        public uint ImageChannels;
        public uint ConvolutionCount;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Filters;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Kernels;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Strides;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public uint[] Pools;
        public uint Padded;
        public uint ContextSize;
        public uint DetectionCount;
        public uint DetectionSize;
        public uint AppearanceSize;
        public uint NodeHiddenSize;
        public uint NodeSize;
        public uint Adaptation;
        public uint AdaptationSteps;
        public uint AdaptationCount;
        public float AdaptationRate;
        public uint Reactive;
        public uint Continuous;
        public uint VinIterations;
        public uint VinChannels;
        public uint PatchSize;
        public uint MapSize;
        public uint CellMillimetres;
        public uint RayCount;
        public uint RayDegrees;
        public uint RangeMillimetres;
        public uint ViewDegrees;
        public uint Patience;
        public uint Reserved;
        public uint GraphDepth;
        public uint HasDistances;
        public uint Activation;
        public uint CriticSize;
        public uint Scaling;
        public uint BranchCount;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 32)] public uint[] BranchSizes;
        IntPtr spaces; public string Spaces { get => Marshal.PtrToStringUTF8(spaces); set => spaces = Texts.Keep(value); }
        public static PolicyConfig Default() { PolicyConfig config; Checks.Status(Native.foresim_policy_config_init(out config, (UIntPtr)Marshal.SizeOf<PolicyConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct AgentsConfig
    {
        public uint StructSize;
        public uint Slots;
        public float Temperature;
        public uint Shuffle;
        public static AgentsConfig Default() { AgentsConfig config; Checks.Status(Native.foresim_agents_config_init(out config, (UIntPtr)Marshal.SizeOf<AgentsConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ImitationConfig
    {
        public uint StructSize;
        public uint Width;
        public uint Height;
        public uint Shards;
        public float Clip;
        public static ImitationConfig Default() { ImitationConfig config; Checks.Status(Native.foresim_imitation_config_init(out config, (UIntPtr)Marshal.SizeOf<ImitationConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct FollowingConfig
    {
        public uint StructSize;
        public uint Shards;
        public uint Window;
        public float Clip;
        public float Caution;
        public uint Reserved;
        public ulong Seed;
        public static FollowingConfig Default() { FollowingConfig config; Checks.Status(Native.foresim_following_config_init(out config, (UIntPtr)Marshal.SizeOf<FollowingConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ActorCriticConfig
    {
        public uint StructSize;
        public uint Slots;
        public uint MaxSteps;
        public uint Shards;
        public uint ReplaySize;
        public uint ReplayBatch;
        public float Discount;
        public float TraceDecay;
        public float EntropyWeight;
        public float ValueWeight;
        public float Clip;
        public float Haste;
        public ulong Seed;
        public uint Rank;
        public uint Ranks;
        public static ActorCriticConfig Default() { ActorCriticConfig config; Checks.Status(Native.foresim_actor_critic_config_init(out config, (UIntPtr)Marshal.SizeOf<ActorCriticConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ForesightConfig
    {
        public uint StructSize;
        public uint MaxSteps;
        public uint ReplaySize;
        public uint ReplayBatch;
        public float Discount;
        public float Clip;
        public ulong Seed;
        public static ForesightConfig Default() { ForesightConfig config; Checks.Status(Native.foresim_foresight_config_init(out config, (UIntPtr)Marshal.SizeOf<ForesightConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Progress
    {
        public uint StructSize;
        public uint Reserved;
        public ulong Batches;
        public ulong Updates;
        public ulong Steps;
        public double Loss;
        public double Accuracy;
        public double Success;
        public double Reward;
        public double Entropy;
        public double ImaginationLoss;
        public double Divergence;
    }

    [StructLayout(LayoutKind.Sequential)] public struct PpoConfig
    {
        public uint StructSize;
        public uint Slots;
        public uint RolloutSteps;
        public uint Epochs;
        public uint Minibatches;
        public uint Window;
        public uint Shards;
        public uint ReplaySize;
        public uint ReplayBatch;
        public float Discount;
        public float TraceDecay;
        public float ClipRange;
        public float EntropyWeight;
        public float ValueWeight;
        public float Clip;
        public uint Reserved;
        public ulong Seed;
        public uint Rank;
        public uint Ranks;
        public static PpoConfig Default() { PpoConfig config; Checks.Status(Native.foresim_ppo_config_init(out config, (UIntPtr)Marshal.SizeOf<PpoConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct StudyConfig
    {
        public uint StructSize;
        public uint Reserved;
        public ulong Draws;
        public ulong Seed;
        public static StudyConfig Default() { StudyConfig config; Checks.Status(Native.foresim_study_config_init(out config, (UIntPtr)Marshal.SizeOf<StudyConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct HeldOut
    {
        public uint StructSize;
        public uint Trips;
        public double Ours;
        public double Shortest;
    }

    [StructLayout(LayoutKind.Sequential)] public struct Recipe
    {
        public uint StructSize;
        public uint Sensor;
        public uint Imagine;
        public uint Houses;
        public uint Slots;
        public float Drift;
        public ulong Seed;
        public ulong Steps;
        public double PeakRate;
        IntPtr agent; public string Agent { get => Marshal.PtrToStringUTF8(agent); set => agent = Texts.Keep(value); }
        public static Recipe Default() { Recipe recipe; Checks.Status(Native.foresim_recipe_init(out recipe, (UIntPtr)Marshal.SizeOf<Recipe>())); return recipe; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PredictorConfig
    {
        public uint StructSize;
        public uint ClassCount;
        IntPtr class_names; public string[] ClassNames { get => Texts.Read(class_names, ClassCount); set => class_names = Texts.Keep(value, out ClassCount); }
        public ulong Seed;
        public static PredictorConfig Default() { PredictorConfig config; Checks.Status(Native.foresim_predictor_config_init(out config, (UIntPtr)Marshal.SizeOf<PredictorConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct MapperConfig
    {
        public uint StructSize;
        public uint Strategy;
        public uint MatchScans;
        public uint TakeNotes;
        public uint ClassCount;
        public uint Reserved;
        IntPtr class_names; public string[] ClassNames { get => Texts.Read(class_names, ClassCount); set => class_names = Texts.Keep(value, out ClassCount); }
        public double Radius;
        public double Reach;
        public double View;
        public double LaserX;
        public double LaserY;
        public double CellSize;
        public double Size;
        public static MapperConfig Default() { MapperConfig config; Checks.Status(Native.foresim_mapper_config_init(out config, (UIntPtr)Marshal.SizeOf<MapperConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Senses
    {
        public uint StructSize;
        public uint BeamCount;
        public uint DetectionCount;
        public uint HasImage;
        public double X;
        public double Y;
        public double Yaw;
        public double AngleMin;
        public double AngleIncrement;
        public double RangeMax;
        public IntPtr Ranges;
        public IntPtr Classes;
        public IntPtr Detections;
        public static Senses Default() { Senses senses; Checks.Status(Native.foresim_senses_init(out senses, (UIntPtr)Marshal.SizeOf<Senses>())); return senses; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Advice
    {
        public uint StructSize;
        public uint State;
        public double X;
        public double Y;
        public double Yaw;
        public double GoalX;
        public double GoalY;
        public double Chance;
    }

    [StructLayout(LayoutKind.Sequential)] public struct MapperExtent
    {
        public uint StructSize;
        public uint Width;
        public uint Height;
        public uint ObjectCount;
        public double CellSize;
        public double OriginX;
        public double OriginY;
        public double X;
        public double Y;
        public double Yaw;
    }

    [StructLayout(LayoutKind.Sequential)] public struct RobotConfig
    {
        public uint StructSize;
        public uint BeamCount;
        public uint Noisy;
        public float Drift;
        public static RobotConfig Default() { RobotConfig config; Checks.Status(Native.foresim_robot_config_init(out config, (UIntPtr)Marshal.SizeOf<RobotConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct Errand
    {
        public uint StructSize;
        public uint Room;
        public int Target;
        public uint Reserved;
        public double X;
        public double Z;
        public double Yaw;
        public ulong Seed;
        public static Errand Default() { Errand errand; Checks.Status(Native.foresim_errand_init(out errand, (UIntPtr)Marshal.SizeOf<Errand>())); return errand; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct RobotResult
    {
        public uint StructSize;
        public uint Outcome;
        public uint Frames;
        public uint Collisions;
        public double Travelled;
        public double Turned;
        public double Shortest;
        public double Spl;
    }

    [StructLayout(LayoutKind.Sequential)] public struct HindsightConfig
    {
        public uint StructSize;
        public uint ReplaySize;
        public ulong Seed;
        public static HindsightConfig Default() { HindsightConfig config; Checks.Status(Native.foresim_hindsight_config_init(out config, (UIntPtr)Marshal.SizeOf<HindsightConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct PracticeConfig
    {
        public uint StructSize;
        public uint Tours;
        public ulong Seed;
        public static PracticeConfig Default() { PracticeConfig config; Checks.Status(Native.foresim_practice_config_init(out config, (UIntPtr)Marshal.SizeOf<PracticeConfig>())); return config; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct MapContents
    {
        public uint StructSize;
        public uint Width;
        public uint Height;
        public uint InMetres;
        public double Resolution;
        public double OriginX;
        public double OriginY;
        public double OriginYaw;
        public ulong Free;
        public ulong Occupied;
        public ulong Unknown;
        public ulong Graded;
        public IntPtr Occupancy;
        public static MapContents Default() { Native.LoadCore(); MapContents contents; Checks.Status(Native.foresim_map_contents_init(out contents, (UIntPtr)Marshal.SizeOf<MapContents>())); return contents; }
    }

    [StructLayout(LayoutKind.Sequential)] public struct ScenarioRow
    {
        public uint StructSize;
        public uint Line;
        public uint Width;
        public uint Height;
        public int FromX;
        public int FromY;
        public int ToX;
        public int ToY;
        public double Length;
    }

    [StructLayout(LayoutKind.Sequential)] public struct TripRow
    {
        public uint StructSize;
        public uint Line;
        public double FromX;
        public double FromY;
        public double ToX;
        public double ToY;
        public double FromYaw;
        public double ToYaw;
    }

    [StructLayout(LayoutKind.Sequential)] public struct GridProblems
    {
        public uint StructSize;
        public uint Width;
        public uint Height;
        public uint Moves;
        public uint Corners;
        public uint MapCount;
        public ulong SampleCount;
        public IntPtr Obstacles;
        public IntPtr Goals;
        public IntPtr Starts;
        public IntPtr SampleMaps;
        public IntPtr SampleCells;
        public IntPtr SampleActions;
    }

    static partial class Native
    {
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_version();
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_status_name(int status);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_last_error();
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_set_last_error([MarshalAs(UnmanagedType.LPUTF8Str)] string message);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_context_config_init(out ContextConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_context_create(ref ContextConfig config, out Context made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_context_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_context_cpu(Context context);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern ulong foresim_seed(ulong seed, ulong stream);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_archive_load(Context context, ref byte bytes, UIntPtr size, out Archive made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_archive_load_file(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Archive made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_archive_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_archive_key(Archive archive, UIntPtr index);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_archive_value(Archive archive, [MarshalAs(UnmanagedType.LPUTF8Str)] string key);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_archive_name(Archive archive, UIntPtr index);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_archive_tensor(Archive archive, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, out Tensor tensor, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridworld_config_init(out GridworldConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridworld_create(Context context, ref GridworldConfig config, out Gridworld made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_gridworld_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridworld_generate(Gridworld world, ulong seed, ref byte obstacles, UIntPtr length, [In, Out] int[] goal, [In, Out] int[] start);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridworld_set(Gridworld world, ref byte obstacles, UIntPtr length, int goalX, int goalY);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridworld_expert(Gridworld world, ref byte moveSets, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridworld_rollout(Gridworld world, ref byte moves, UIntPtr length, int x, int y, ref int cells, UIntPtr capacity, out Rollout rollout, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_room_contents_init(out RoomContents contents, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_room_create(Context context, ref RoomContents contents, out Room made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_room_generate(Context context, uint kind, ulong seed, out Room made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_room_assemble_house(Context context, [In, Out] IntPtr[] rooms, UIntPtr roomCount, ulong seed, out Room made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_room_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_room_get_contents(Room room, out RoomContents contents, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_class_name(uint index);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_class_index([MarshalAs(UnmanagedType.LPUTF8Str)] string name);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_objectnav_config_init(out ObjectnavConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_create_objectnav(Context context, ref ObjectnavConfig config, [In, Out] IntPtr[] rooms, UIntPtr roomCount, out Env made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_gridnav_config_init(out GridnavConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_create_gridnav(Context context, ref GridnavConfig config, out Env made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_set_difficulty(Env env, uint moves);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_point_mass_config_init(out PointMassConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_create_point_mass(Context context, ref PointMassConfig config, out Env made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_expert_controls(Env env, ref float controls, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_env_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_get_shape(Env env, out EnvShape shape, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_reset(Env env, int slot, ulong seed);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_episode_init(out Episode episode, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_start(Env env, int slot, ref Episode episode);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_observe(Env env, ref float observations, UIntPtr observationsLength, ref byte masks, UIntPtr masksLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_step(Env env, ref int actions, ref float rewards, ref byte outcomes, UIntPtr slots);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_step_continuous(Env env, ref float controls, UIntPtr controlsLength, ref float rewards, ref byte outcomes, UIntPtr slots);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_get_pose(Env env, int slot, out Episode pose, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_get_boxes(Env env, int slot, ref double boxes, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_render(Env env, int slot, uint width, uint height, ref byte rgb, UIntPtr rgbLength, ref float depth, UIntPtr depthLength, ref int labels, UIntPtr labelsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_get_result(Env env, int slot, ref int actions, UIntPtr capacity, out Result result, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_take_score(Env env, out Score score, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_env_snapshot_size(Env env);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_get_snapshot(Env env, int slot, ref byte bytes, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_set_snapshot(Env env, int slot, ref byte bytes, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_vin_config_init(out VinConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_create_vin(Context context, ref VinConfig config, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_costs_config_init(out CostsConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_create_costs(Context context, ref CostsConfig config, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_create_shortest(Context context, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_front_end_config_init(out FrontEndConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_create_with_front_end(Planner original, ref FrontEndConfig config, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_get_front_end_config(Planner planner, out FrontEndConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_load(Context context, ref byte bytes, UIntPtr size, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_load_file(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_save(Planner planner, ref byte bytes, UIntPtr capacity, out UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_save_file(Planner planner, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_planner_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_get_costs_config(Planner planner, out CostsConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_get_vin_config(Planner planner, out VinConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_planner_site_count(Planner planner);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_planner_weight_count(Planner planner);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_get_weights(Planner planner, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_set_weights(Planner planner, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_set_tensor(Planner planner, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_config_init(out PlanConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_create(Planner planner, ref PlanConfig config, out Plan made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_plan_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_map(Plan plan, [In, Out] uint[] rectangle, ref byte cells, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_costs(Plan plan, [In, Out] uint[] rectangle, ref float factors, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_allowed_moves(Plan plan, [In, Out] uint[] rectangle, ref byte masks, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_features(Plan plan, [In, Out] uint[] rectangle, ref float features, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_image(Plan plan, ref float image, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_hazards(Plan plan, ref float hazards, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_goals(Plan plan, ref double goals, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_set_trip(Plan plan, double fromX, double fromY, double toX, double toY);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_solve(Plan plan, ulong budget);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_goal_status(Plan plan);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_route(Plan plan, double fromX, double fromY, double toX, double toY, uint shape, ref double points, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_routes(Plan plan, ref double trips, UIntPtr tripsLength, uint shape, ref double points, UIntPtr capacity, ref int outcomes, UIntPtr outcomesLength, ref double measures, UIntPtr measuresLength, out UIntPtr served);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_create_index(Plan plan, UIntPtr bytes);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_update_index(Plan plan, ulong budget);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_path(Plan plan, double x, double y, ref double points, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_smooth_path(Plan plan, double x, double y, ref double points, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_values(Plan plan, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_moves(Plan plan, ref byte moves, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_logits(Plan plan, ref float logits, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_sample(Plan plan, ref double positions, UIntPtr positionsLength, ref double directions, UIntPtr directionsLength, ref float values, UIntPtr valuesLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_to_cells(Plan plan, ref double positions, ref int cells, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_to_positions(Plan plan, ref int cells, ref double positions, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_site(Plan plan, out int site);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_costs(Plan plan, ref float costs, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_path_cost(Plan plan, ref double points, UIntPtr length, out double cost, out double distance);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_smooth(Plan plan, ref double points, UIntPtr length, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_backward(Plan plan, ref float dValues, UIntPtr dValuesLength, ref float dLogits, UIntPtr dLogitsLength, ref float dFactors, UIntPtr dFactorsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_create(Planner planner, ref PlanConfig config, out NavTerrain made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_terrain_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_plan_create_on_terrain(NavTerrain terrain, out Plan made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_set_map(NavTerrain terrain, [In, Out] uint[] rectangle, ref byte cells, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_set_costs(NavTerrain terrain, [In, Out] uint[] rectangle, ref float factors, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_set_allowed_moves(NavTerrain terrain, [In, Out] uint[] rectangle, ref byte masks, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_set_features(NavTerrain terrain, [In, Out] uint[] rectangle, ref float features, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_set_image(NavTerrain terrain, ref float image, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_set_origin(NavTerrain terrain, double x, double y);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_update(NavTerrain terrain, ulong budget);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_create_index(NavTerrain terrain, UIntPtr bytes);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_update_index(NavTerrain terrain, ulong budget);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_nearest_free(NavTerrain terrain, double x, double y, double range, out double freeX, out double freeY);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_line_of_sight(NavTerrain terrain, double fromX, double fromY, double toX, double toY, out double distance);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_terrain_wall_distances(NavTerrain terrain, double range, ref double positions, UIntPtr positionsLength, ref double distances, UIntPtr distancesLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_config_init(out PosePlanConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_create(NavTerrain terrain, ref double footprint, UIntPtr length, ref PosePlanConfig config, out PosePlan made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_pose_plan_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_set_trip(PosePlan plan, [In, Out] double[] start, ref double goal, UIntPtr goalLength, ref double vias, UIntPtr viasLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_solve(PosePlan plan, ulong budget);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_get_summary(PosePlan plan, out PoseSummary summary, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_pose_plan_explain(PosePlan plan);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_path(PosePlan plan, ref double poses, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_pose_plan_fits(PosePlan plan, ref double poses, UIntPtr posesLength, ref byte fits, UIntPtr fitsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_create(Context context, ref uint starts, UIntPtr startsLength, ref uint targets, UIntPtr targetsLength, out Graph made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_graph_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_plan_config_init(out GraphPlanConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_plan_create(Graph graph, ref GraphPlanConfig config, out GraphPlan made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_graph_plan_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_plan_solve(GraphPlan plan, ref float nodeRewards, UIntPtr nodeRewardsLength, ref float edgeRewards, UIntPtr edgeRewardsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_plan_values(GraphPlan plan, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_plan_path(GraphPlan plan, uint start, ref uint nodes, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_plan_backward(GraphPlan plan, ref float dValues, UIntPtr dValuesLength, ref float dNodeRewards, UIntPtr dNodeRewardsLength, ref float dEdgeRewards, UIntPtr dEdgeRewardsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_trip_create(Graph graph, out GraphTrip made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_graph_trip_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_trip_set_ends(GraphTrip trip, uint start, uint goal);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_trip_solve(GraphTrip trip, ref float edgeRewards, UIntPtr edgeRewardsLength, ulong budget);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_graph_trip_path(GraphTrip trip, ref uint nodes, UIntPtr capacity, out UIntPtr count, out double reward);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_config_init(out ImaginationConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_create(Context context, ref ImaginationConfig config, out Imagination made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_load(Context context, ref byte bytes, UIntPtr size, out Imagination made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_load_file(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Imagination made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_save(Imagination imagination, ref byte bytes, UIntPtr capacity, out UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_save_file(Imagination imagination, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_imagination_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_get_config(Imagination imagination, out ImaginationConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_imagination_weight_count(Imagination imagination);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_get_weights(Imagination imagination, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_set_weights(Imagination imagination, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_set_tensor(Imagination imagination, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_imagine(Imagination imagination, ref float firstState, UIntPtr stateLength, ref float goal, UIntPtr goalLength, ref float imagined, UIntPtr imaginedLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imagination_attend(Imagination imagination, ref float states, UIntPtr statesLength, ref float weights, UIntPtr steps, out UIntPtr subgoal);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_config_init(out PolicyConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_create(Context context, ref PolicyConfig config, out Policy made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_load(Context context, ref byte bytes, UIntPtr size, out Policy made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_load_file(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Policy made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_save(Policy policy, ref byte bytes, UIntPtr capacity, out UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_save_file(Policy policy, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_policy_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_get_config(Policy policy, out PolicyConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_imagination(Policy policy, out Imagination made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_policy_weight_count(Policy policy);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_get_weights(Policy policy, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_set_weights(Policy policy, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_set_tensor(Policy policy, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_policy_set_action_bounds(Policy policy, ref float low, ref float high, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_config_init(out AgentsConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_create(Policy policy, ref AgentsConfig config, out Agents made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_agents_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_reset(Agents agents, int slot, ulong seed);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_act(Agents agents, ref float observations, UIntPtr observationsLength, ref byte masks, UIntPtr masksLength, ref int actions, UIntPtr actionsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_act_continuous(Agents agents, ref float observations, UIntPtr observationsLength, ref float controls, UIntPtr controlsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_read(Agents agents, int slot, uint what, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_set_imagined(Agents agents, int slot, ref float imagined, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_agents_snapshot_size(Agents agents);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_get_snapshot(Agents agents, int slot, ref byte bytes, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_agents_set_snapshot(Agents agents, int slot, ref byte bytes, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_imitation_config_init(out ImitationConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_imitation(Planner planner, ref ImitationConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_imitate(Trainer trainer, ref byte obstacles, UIntPtr obstaclesLength, ref int goals, UIntPtr goalsLength, ref byte moveSets, UIntPtr moveSetsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_predict(Trainer trainer, ref float inputs, UIntPtr inputsLength, ref float logits, UIntPtr logitsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_propagate(Trainer trainer, ref float inputs, UIntPtr inputsLength, ref float dLogits, UIntPtr dLogitsLength, ref float dInputs, UIntPtr dInputsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_watching(Planner planner, ref ImitationConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_watch(Trainer trainer, ref float images, UIntPtr imagesLength, ref int goals, UIntPtr goalsLength, ref byte moveSets, UIntPtr moveSetsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_classify(Trainer trainer, ref float images, UIntPtr imagesLength, ref byte obstacles, UIntPtr obstaclesLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_following_config_init(out FollowingConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_following(Planner planner, ref FollowingConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_follow(Trainer trainer, Plan plan, ref double poses, UIntPtr posesLength, ref UIntPtr runSizes, UIntPtr runs);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_actor_critic_config_init(out ActorCriticConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_actor_critic(Policy policy, ref ActorCriticConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_act(Trainer trainer, ref float observations, UIntPtr observationsLength, ref byte masks, UIntPtr masksLength, ref int actions, UIntPtr actionsLength, out uint running);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_act_continuous(Trainer trainer, ref float observations, UIntPtr observationsLength, ref float controls, UIntPtr controlsLength, out uint running);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_teach(Trainer trainer, ref byte accepted, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_teach_continuous(Trainer trainer, ref float controls, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_record(Trainer trainer, ref float rewards, ref byte outcomes, UIntPtr slots);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_collect(Trainer trainer, Env env);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_backward(Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_trainer_successes_length(Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_get_successes(Trainer trainer, ref float successes, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_set_successes(Trainer trainer, ref float successes, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_attention(Trainer trainer, int slot, ref float weights, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_foresight_config_init(out ForesightConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_foresight(Imagination imagination, ref ForesightConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_review(Trainer trainer, ref float states, UIntPtr statesLength, ref float rewards, UIntPtr steps, uint outcome, out UIntPtr subgoal);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_store(Trainer trainer, ref float firstState, UIntPtr stateLength, ref float goal, UIntPtr goalLength, ref float subgoal, UIntPtr subgoalLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_trainer_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_discard(Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_trainer_gradient_length(Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_get_gradient(Trainer trainer, ref float gradient, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_set_gradient(Trainer trainer, ref float gradient, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_apply(Trainer trainer, float learningRate);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_get_progress(Trainer trainer, out Progress progress, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_save_file(Trainer trainer, [MarshalAs(UnmanagedType.LPUTF8Str)] string note, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_save(Trainer trainer, [MarshalAs(UnmanagedType.LPUTF8Str)] string note, ref byte bytes, UIntPtr capacity, out UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_restore(Trainer trainer, Archive checkpoint);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_evaluate(Agents agents, Env env);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_ppo_policy_config(out PolicyConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_ppo_config_init(out PpoConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_ppo(Policy policy, ref PpoConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_restart(Trainer trainer, int slot, ref float lastObservation, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_learn(Trainer trainer, float learningRate);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_trainer_statistics_length(Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_get_statistics(Trainer trainer, ref double statistics, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_estimate(Trainer trainer, ref double statistics, UIntPtr length, out uint updates);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_demos_create(Plan plan, ref double poses, UIntPtr posesLength, ref double times, UIntPtr timesLength, ref UIntPtr runSizes, UIntPtr runs, out Demos made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_demos_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_demos_count(Demos demos);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_demos_trip(Demos demos, UIntPtr index, ref double points, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_demos_measure(Demos demos, UIntPtr index, Plan plan, out double distance);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_planner_create_for_demos(ref CostsConfig config, [In, Out] IntPtr[] demos, UIntPtr count, out Planner made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_study_config_init(out StudyConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_study(Planner planner, ref StudyConfig config, [In, Out] IntPtr[] demos, UIntPtr count, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_study(Trainer trainer, out double done);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_get_held_out(Trainer trainer, out HeldOut heldOut, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern float foresim_learning_rate(double peakRate, ulong batch, ulong done, ulong total);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern double foresim_default_peak_rate(uint kind);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern ulong foresim_world_seed(ulong seed, ulong index, uint heldOut);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_room_generate_nth(Context context, ulong seed, ulong index, uint heldOut, out Room made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_recipe_init(out Recipe recipe, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_recipe_preset([MarshalAs(UnmanagedType.LPUTF8Str)] string agent, [MarshalAs(UnmanagedType.LPUTF8Str)] string sensor, [MarshalAs(UnmanagedType.LPUTF8Str)] string world, out Recipe recipe, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern IntPtr foresim_recipe_agent_name(uint index);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_recipe_env_config(ref Recipe recipe, out ObjectnavConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_env_shape_init(out EnvShape shape, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_recipe_policy_config(ref Recipe recipe, ref EnvShape shape, [In, Out] IntPtr[] rooms, UIntPtr roomCount, out PolicyConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_recipe_actor_critic_config(ref Recipe recipe, out ActorCriticConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_recipe_ppo_config(ref Recipe recipe, out PpoConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_from_recipe(Policy policy, ref Recipe recipe, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_curriculum_create(Context context, ref Recipe recipe, [In, Out] IntPtr[] rooms, UIntPtr roomCount, out Curriculum made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_curriculum_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_curriculum_policy_config(Curriculum curriculum, out PolicyConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_curriculum_collect(Curriculum curriculum, Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_curriculum_env(Curriculum curriculum, ulong steps, out Env made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_config_init(out PredictorConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_create(Context context, ref PredictorConfig config, out Predictor made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_load(Context context, ref byte bytes, UIntPtr size, out Predictor made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_load_file(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Predictor made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_save(Predictor predictor, ref byte bytes, UIntPtr capacity, out UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_save_file(Predictor predictor, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_predictor_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_get_config(Predictor predictor, out PredictorConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern UIntPtr foresim_predictor_weight_count(Predictor predictor);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_get_weights(Predictor predictor, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_predictor_set_weights(Predictor predictor, ref float weights, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_config_init(out MapperConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_create(Predictor predictor, ref MapperConfig config, out Mapper made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_mapper_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_class_index(Mapper mapper, [MarshalAs(UnmanagedType.LPUTF8Str)] string name);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_reset(Mapper mapper);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_search(Mapper mapper, int target);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_senses_init(out Senses senses, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_step(Mapper mapper, ref Senses senses, out Advice advice, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_route(Mapper mapper, ref double points, UIntPtr capacity, out UIntPtr count);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_get_extent(Mapper mapper, out MapperExtent extent, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_read(Mapper mapper, uint layer, ref float values, UIntPtr length);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_objects(Mapper mapper, ref int classes, UIntPtr count, ref double positions, UIntPtr positionsLength);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_set_map(Mapper mapper, ref sbyte cells, UIntPtr length, uint width, double resolution, [In, Out] double[] origin);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_save(Mapper mapper, ref byte bytes, UIntPtr capacity, out UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_save_file(Mapper mapper, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_mapper_restore(Mapper mapper, Archive map);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_config_init(out RobotConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_create(Context context, ref RobotConfig config, [In, Out] IntPtr[] rooms, UIntPtr roomCount, out Robot made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern void foresim_robot_destroy(IntPtr handle);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_mapper_config(Robot robot, out MapperConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_errand_init(out Errand errand, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_reset(Robot robot, ulong seed);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_start(Robot robot, ref Errand errand);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_sense(Robot robot, out Senses senses, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_drive(Robot robot, ref Advice advice, out uint outcome);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_run(Robot robot, Mapper mapper);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_get_errand(Robot robot, out Errand errand, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_robot_get_result(Robot robot, ref double poses, UIntPtr capacity, out RobotResult result, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_hindsight_config_init(out HindsightConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_hindsight(Predictor predictor, ref HindsightConfig config, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_look_back(Trainer trainer, Mapper mapper);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_rehearse(Trainer trainer);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_practice_config_init(out PracticeConfig config, UIntPtr size);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_create_practice(Predictor predictor, ref PracticeConfig config, [In, Out] IntPtr[] rooms, UIntPtr roomCount, out Trainer made);
        [DllImport(Core, CallingConvention = CallingConvention.Cdecl)] public static extern int foresim_trainer_practise(Trainer trainer, out double done);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_map_read(string path, out Map made) => _foresim_map_read(path, out made);
        [DllImport(Formats, EntryPoint = "foresim_map_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_map_read([MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Map made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_map_destroy(IntPtr handle) => _foresim_map_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_map_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_map_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_map_get_contents(Map map) => _foresim_map_get_contents(map);
        [DllImport(Formats, EntryPoint = "foresim_map_get_contents", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_map_get_contents(Map map);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_map_notice(Map map, UIntPtr index) => _foresim_map_notice(map, index);
        [DllImport(Formats, EntryPoint = "foresim_map_notice", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_map_notice(Map map, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static uint foresim_map_holds_costs(Map map) => _foresim_map_holds_costs(map);
        [DllImport(Formats, EntryPoint = "foresim_map_holds_costs", CallingConvention = CallingConvention.Cdecl)] static extern uint _foresim_map_holds_costs(Map map);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_map_plan_config(Map map, out PlanConfig config, UIntPtr size) => _foresim_map_plan_config(map, out config, size);
        [DllImport(Formats, EntryPoint = "foresim_map_plan_config", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_map_plan_config(Map map, out PlanConfig config, UIntPtr size);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_map_contents_init(out MapContents contents, UIntPtr size) => _foresim_map_contents_init(out contents, size);
        [DllImport(Formats, EntryPoint = "foresim_map_contents_init", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_map_contents_init(out MapContents contents, UIntPtr size);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_map_write(string yamlPath, ref MapContents contents) => _foresim_map_write(yamlPath, ref contents);
        [DllImport(Formats, EntryPoint = "foresim_map_write", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_map_write([MarshalAs(UnmanagedType.LPUTF8Str)] string yamlPath, ref MapContents contents);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_map_write_costs(string yamlPath, ref MapContents contents) => _foresim_map_write_costs(yamlPath, ref contents);
        [DllImport(Formats, EntryPoint = "foresim_map_write_costs", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_map_write_costs([MarshalAs(UnmanagedType.LPUTF8Str)] string yamlPath, ref MapContents contents);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_scenario_read(string path, out Scenario made) => _foresim_scenario_read(path, out made);
        [DllImport(Formats, EntryPoint = "foresim_scenario_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_scenario_read([MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Scenario made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_scenario_destroy(IntPtr handle) => _foresim_scenario_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_scenario_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_scenario_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_scenario_count(Scenario scenario) => _foresim_scenario_count(scenario);
        [DllImport(Formats, EntryPoint = "foresim_scenario_count", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_scenario_count(Scenario scenario);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_scenario_get(Scenario scenario, UIntPtr index) => _foresim_scenario_get(scenario, index);
        [DllImport(Formats, EntryPoint = "foresim_scenario_get", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_scenario_get(Scenario scenario, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_trip_list_read(string path, out TripList made) => _foresim_trip_list_read(path, out made);
        [DllImport(Formats, EntryPoint = "foresim_trip_list_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_trip_list_read([MarshalAs(UnmanagedType.LPUTF8Str)] string path, out TripList made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_trip_list_destroy(IntPtr handle) => _foresim_trip_list_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_trip_list_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_trip_list_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_trip_list_count(TripList list) => _foresim_trip_list_count(list);
        [DllImport(Formats, EntryPoint = "foresim_trip_list_count", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_trip_list_count(TripList list);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_trip_list_get(TripList list, UIntPtr index) => _foresim_trip_list_get(list, index);
        [DllImport(Formats, EntryPoint = "foresim_trip_list_get", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_trip_list_get(TripList list, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_pose_log_read(string path, out PoseLog made) => _foresim_pose_log_read(path, out made);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_pose_log_read([MarshalAs(UnmanagedType.LPUTF8Str)] string path, out PoseLog made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_pose_log_read_columns(string path, string columns, out PoseLog made) => _foresim_pose_log_read_columns(path, columns, out made);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_read_columns", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_pose_log_read_columns([MarshalAs(UnmanagedType.LPUTF8Str)] string path, [MarshalAs(UnmanagedType.LPUTF8Str)] string columns, out PoseLog made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_pose_log_destroy(IntPtr handle) => _foresim_pose_log_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_pose_log_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_pose_log_count(PoseLog log) => _foresim_pose_log_count(log);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_count", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_pose_log_count(PoseLog log);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_pose_log_positions(PoseLog log) => _foresim_pose_log_positions(log);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_positions", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_pose_log_positions(PoseLog log);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_pose_log_times(PoseLog log) => _foresim_pose_log_times(log);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_times", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_pose_log_times(PoseLog log);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_pose_log_run_count(PoseLog log) => _foresim_pose_log_run_count(log);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_run_count", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_pose_log_run_count(PoseLog log);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_pose_log_run_sizes(PoseLog log) => _foresim_pose_log_run_sizes(log);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_run_sizes", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_pose_log_run_sizes(PoseLog log);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_pose_log_columns(PoseLog log) => _foresim_pose_log_columns(log);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_columns", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_pose_log_columns(PoseLog log);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_pose_log_notice(PoseLog log, UIntPtr index) => _foresim_pose_log_notice(log, index);
        [DllImport(Formats, EntryPoint = "foresim_pose_log_notice", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_pose_log_notice(PoseLog log, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_room_read(Context context, string path, out Room made) => _foresim_room_read(context, path, out made);
        [DllImport(Formats, EntryPoint = "foresim_room_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_room_read(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out Room made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_room_kind_name(uint kind) => _foresim_room_kind_name(kind);
        [DllImport(Formats, EntryPoint = "foresim_room_kind_name", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_room_kind_name(uint kind);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_room_split_name(uint split) => _foresim_room_split_name(split);
        [DllImport(Formats, EntryPoint = "foresim_room_split_name", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_room_split_name(uint split);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_room_set_read(Context context, string folder, out RoomSet made) => _foresim_room_set_read(context, folder, out made);
        [DllImport(Formats, EntryPoint = "foresim_room_set_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_room_set_read(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string folder, out RoomSet made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_room_set_destroy(IntPtr handle) => _foresim_room_set_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_room_set_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_room_set_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_room_set_count(RoomSet set) => _foresim_room_set_count(set);
        [DllImport(Formats, EntryPoint = "foresim_room_set_count", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_room_set_count(RoomSet set);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_room_set_rooms(RoomSet set) => _foresim_room_set_rooms(set);
        [DllImport(Formats, EntryPoint = "foresim_room_set_rooms", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_room_set_rooms(RoomSet set);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_episode_list_read(string path, IntPtr[] rooms, UIntPtr roomCount, out EpisodeList made) => _foresim_episode_list_read(path, rooms, roomCount, out made);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_episode_list_read([MarshalAs(UnmanagedType.LPUTF8Str)] string path, [In, Out] IntPtr[] rooms, UIntPtr roomCount, out EpisodeList made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_episode_list_destroy(IntPtr handle) => _foresim_episode_list_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_episode_list_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_episode_list_count(EpisodeList list) => _foresim_episode_list_count(list);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_count", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_episode_list_count(EpisodeList list);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_episode_list_get(EpisodeList list, UIntPtr index) => _foresim_episode_list_get(list, index);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_get", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_episode_list_get(EpisodeList list, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static UIntPtr foresim_episode_list_line(EpisodeList list, UIntPtr index) => _foresim_episode_list_line(list, index);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_line", CallingConvention = CallingConvention.Cdecl)] static extern UIntPtr _foresim_episode_list_line(EpisodeList list, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_episode_list_read_errands(string path, IntPtr[] rooms, UIntPtr roomCount, Mapper mapper, out EpisodeList made) => _foresim_episode_list_read_errands(path, rooms, roomCount, mapper, out made);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_read_errands", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_episode_list_read_errands([MarshalAs(UnmanagedType.LPUTF8Str)] string path, [In, Out] IntPtr[] rooms, UIntPtr roomCount, Mapper mapper, out EpisodeList made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_episode_list_get_errand(EpisodeList list, UIntPtr index) => _foresim_episode_list_get_errand(list, index);
        [DllImport(Formats, EntryPoint = "foresim_episode_list_get_errand", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_episode_list_get_errand(EpisodeList list, UIntPtr index);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_grid_data_read(Context context, string path, out GridData made) => _foresim_grid_data_read(context, path, out made);
        [DllImport(Formats, EntryPoint = "foresim_grid_data_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_grid_data_read(Context context, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, out GridData made);
        [MethodImpl(MethodImplOptions.NoInlining)] public static void foresim_grid_data_destroy(IntPtr handle) => _foresim_grid_data_destroy(handle);
        [DllImport(Formats, EntryPoint = "foresim_grid_data_destroy", CallingConvention = CallingConvention.Cdecl)] static extern void _foresim_grid_data_destroy(IntPtr handle);
        [MethodImpl(MethodImplOptions.NoInlining)] public static IntPtr foresim_grid_data_problems(GridData data) => _foresim_grid_data_problems(data);
        [DllImport(Formats, EntryPoint = "foresim_grid_data_problems", CallingConvention = CallingConvention.Cdecl)] static extern IntPtr _foresim_grid_data_problems(GridData data);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_image_read(string path, ref byte pixels, UIntPtr capacity, out uint width, out uint height) => _foresim_image_read(path, ref pixels, capacity, out width, out height);
        [DllImport(Formats, EntryPoint = "foresim_image_read", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_image_read([MarshalAs(UnmanagedType.LPUTF8Str)] string path, ref byte pixels, UIntPtr capacity, out uint width, out uint height);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_image_read_labels(string path, ref byte pixels, UIntPtr capacity, out uint width, out uint height) => _foresim_image_read_labels(path, ref pixels, capacity, out width, out height);
        [DllImport(Formats, EntryPoint = "foresim_image_read_labels", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_image_read_labels([MarshalAs(UnmanagedType.LPUTF8Str)] string path, ref byte pixels, UIntPtr capacity, out uint width, out uint height);
        [MethodImpl(MethodImplOptions.NoInlining)] public static int foresim_image_write_png(string path, ref byte rgb, UIntPtr length, uint width, uint height) => _foresim_image_write_png(path, ref rgb, length, width, height);
        [DllImport(Formats, EntryPoint = "foresim_image_write_png", CallingConvention = CallingConvention.Cdecl)] static extern int _foresim_image_write_png([MarshalAs(UnmanagedType.LPUTF8Str)] string path, ref byte rgb, UIntPtr length, uint width, uint height);
    }
}
