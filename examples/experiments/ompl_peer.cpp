// OMPL as a peer for routes over poses. It shares no code with the library.
#include <ompl/base/ScopedState.h>
#include <ompl/base/objectives/PathLengthOptimizationObjective.h>
#include <ompl/base/spaces/ReedsSheppStateSpace.h>
#include <ompl/geometric/PathGeometric.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>
#include <ompl/geometric/planners/rrt/RRTstar.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <memory>
#include <vector>

namespace ob = ompl::base;
namespace og = ompl::geometric;

// Positions are from the corner of the map, whose outermost cells must be walls.
struct Problem {
    const int32_t *walls_before; // [height][width + 1]: how many in the row lie left of each cell.
    const float *clearances;     // [height][width]: no point of the cell is nearer to a wall.
    int32_t width, height;
    double resolution;
    double back, front, half_width; // Of the body, a rectangle.
    double turning_radius;
    std::array<double, 4> sampled; // The least x and y, and the most.
    std::array<double, 3> start, goal;
    double cpu_seconds;
    uint32_t optimises; // RRT* in place of RRTConnect.
    uint32_t seed;
};

namespace
{

using Space = ob::ReedsSheppStateSpace;

// Near a wall, no point of the body moves further than this between checks.
constexpr double FINEST_STEP = 0.005;

struct Point {
    double x, y;
};

struct Pose {
    double x, y, heading;
};

struct Arc {
    Pose from;
    double curvature;
    double length; // Negative in reverse.

    Pose at(double share) const
    {
        const double travel = share * length;
        const double half_turn = curvature * travel / 2;
        const double chord = curvature == 0 ? travel : 2 * std::sin(half_turn) / curvature;
        return {from.x + chord * std::cos(from.heading + half_turn),
                from.y + chord * std::sin(from.heading + half_turn), from.heading + 2 * half_turn};
    }
};

Pose pose_of(const ob::State *state)
{
    const auto *pose = state->as<Space::StateType>();
    return {pose->getX(), pose->getY(), pose->getYaw()};
}

std::array<Arc, 5> arcs_between(const Space &space, double radius, const ob::State *from,
                                const ob::State *to)
{
    const Space::ReedsSheppPath curve = space.reedsShepp(from, to);
    std::array<Arc, 5> arcs{};
    Pose pose = pose_of(from);
    for (size_t i = 0; i < arcs.size(); i++) {
        const int side =
            int{curve.type_[i] == Space::RS_LEFT} - int{curve.type_[i] == Space::RS_RIGHT};
        arcs[i] = {pose, side / radius, curve.length_[i] * radius};
        pose = arcs[i].at(1);
    }
    return arcs;
}

// The rectangle against the squares of the walls.
class Checker
{
  public:
    explicit Checker(const Problem &given)
        : problem(given), block_length((given.front - given.back) / BLOCKS_ALONG),
          disc_radius(std::hypot(block_length, given.half_width) / 2),
          reach(std::hypot(std::max(given.front, -given.back), given.half_width))
    {
    }

    // How far every point of the body may safely move. Negative if it touches a wall.
    double room(const Pose &pose) const
    {
        const double cosine = std::cos(pose.heading);
        const double sine = std::sin(pose.heading);
        const auto cell_of = [&](double ahead, double left) {
            return Point{(pose.x + ahead * cosine - left * sine) / problem.resolution,
                         (pose.y + ahead * sine + left * cosine) / problem.resolution};
        };
        const double side = problem.half_width;
        const std::array corners{cell_of(problem.back, -side), cell_of(problem.front, -side),
                                 cell_of(problem.front, side), cell_of(problem.back, side)};
        for (const Point &corner : corners)
            if (corner.x < 0 || corner.y < 0 || corner.x >= problem.width ||
                corner.y >= problem.height)
                return -1;

        // Discs cover the body, so away from walls a few distances settle it.
        float least = INFINITY;
        for (int block = 0; block < BLOCKS_ALONG; block++)
            for (const double left : {-side / 2, side / 2})
                least = std::min(
                    least, clearance(cell_of(problem.back + (block + 0.5) * block_length, left)));
        if (least > disc_radius)
            return least - disc_radius;
        return covers_a_wall(corners) ? -1 : 0;
    }

    bool clears(const Arc &arc) const
    {
        const double sweep = std::abs(arc.length) * (1 + reach * std::abs(arc.curvature));
        double swept = 0;
        while (swept < sweep) {
            const double safe = room(arc.at(swept / sweep));
            if (safe < 0)
                return false;
            swept += std::max(safe, FINEST_STEP);
        }
        return true;
    }

  private:
    static constexpr int BLOCKS_ALONG = 6;

    float clearance(const Point &cell) const
    {
        return problem
            .clearances[static_cast<size_t>(cell.y) * problem.width + static_cast<size_t>(cell.x)];
    }

    bool covers_a_wall(const std::array<Point, 4> &corners) const
    {
        const auto [low, high] =
            std::minmax({corners[0].y, corners[1].y, corners[2].y, corners[3].y});
        for (int row = static_cast<int>(low); row <= high; row++) {
            double left = INFINITY;
            double right = 0;
            for (size_t i = 0; i < corners.size(); i++) {
                const Point &a = corners[i];
                const Point &b = corners[(i + 1) % corners.size()];
                const double bottom = std::max<double>(row, std::min(a.y, b.y));
                const double top = std::min<double>(row + 1, std::max(a.y, b.y));
                if (bottom > top || a.y == b.y)
                    continue;
                for (const double y : {bottom, top}) {
                    const double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
                    left = std::min(left, x);
                    right = std::max(right, x);
                }
            }
            const int32_t *before =
                problem.walls_before + static_cast<size_t>(row) * (problem.width + 1);
            if (before[static_cast<int>(right) + 1] > before[static_cast<int>(left)])
                return true;
        }
        return false;
    }

    const Problem &problem;
    double block_length, disc_radius, reach;
};

// OMPL's own validator steps by the origin's travel, and so would miss the corners' swing.
class SweepValidator : public ob::MotionValidator
{
  public:
    SweepValidator(const ob::SpaceInformationPtr &information, const Problem &problem)
        : ob::MotionValidator(information), checker(problem), radius(problem.turning_radius)
    {
    }

    bool checkMotion(const ob::State *from, const ob::State *to) const override
    {
        if (checker.room(pose_of(to)) < 0)
            return false;
        const auto arcs = arcs_between(*si_->getStateSpace()->as<Space>(), radius, from, to);
        return std::all_of(arcs.begin(), arcs.end(),
                           [&](const Arc &arc) { return checker.clears(arc); });
    }

    bool checkMotion(const ob::State * /*from*/, const ob::State * /*to*/,
                     std::pair<ob::State *, double> & /*last_valid*/) const override
    {
        throw ompl::Exception("neither planner asks for the last valid state");
    }

  private:
    Checker checker;
    double radius;
};

double cpu_seconds()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

ob::SpaceInformationPtr information_of(const Problem &problem)
{
    auto space = std::make_shared<Space>(problem.turning_radius);
    ob::RealVectorBounds bounds(2);
    bounds.low = {problem.sampled[0], problem.sampled[1]};
    bounds.high = {problem.sampled[2], problem.sampled[3]};
    space->setBounds(bounds);
    auto information = std::make_shared<ob::SpaceInformation>(space);
    information->setStateValidityChecker([checker = Checker(problem)](const ob::State *state) {
        return checker.room(pose_of(state)) >= 0;
    });
    information->setMotionValidator(std::make_shared<SweepValidator>(information, problem));
    information->setup();
    return information;
}

ob::ProblemDefinitionPtr trip_of(const Problem &problem, const ob::SpaceInformationPtr &information)
{
    ob::ScopedState<> start(information);
    ob::ScopedState<> goal(information);
    start = std::vector(problem.start.begin(), problem.start.end());
    goal = std::vector(problem.goal.begin(), problem.goal.end());
    auto trip = std::make_shared<ob::ProblemDefinition>(information);
    trip->setStartAndGoalStates(start, goal);
    trip->setOptimizationObjective(
        std::make_shared<ob::PathLengthOptimizationObjective>(information));
    return trip;
}

// The ends of pieces that each keep one curvature and turn by at most 0.1 radians.
std::vector<Pose> poses_along(const og::PathGeometric &path, const Space &space, double radius)
{
    std::vector<Pose> poses{pose_of(path.getState(0))};
    for (unsigned i = 1; i < path.getStateCount(); i++)
        for (const Arc &arc : arcs_between(space, radius, path.getState(i - 1), path.getState(i))) {
            const double pieces =
                std::ceil(10 * std::abs(arc.length) * std::max(1.0, std::abs(arc.curvature)));
            for (int piece = 1; piece <= pieces; piece++)
                poses.push_back(arc.at(piece / pieces));
        }
    return poses;
}

} // namespace

// Returns how many poses the route has, or 0 if none was found. Writes those that fit.
extern "C" size_t ompl_route(const Problem *problem, Pose *poses, size_t capacity, double *length)
{
    ompl::msg::noOutputHandler();
    ompl::RNG::setSeed(problem->seed);
    const auto information = information_of(*problem);
    const auto trip = trip_of(*problem, information);
    ob::PlannerPtr planner;
    if (problem->optimises != 0)
        planner = std::make_shared<og::RRTstar>(information);
    else
        planner = std::make_shared<og::RRTConnect>(information);
    planner->setProblemDefinition(trip);
    planner->setup();

    const double deadline = cpu_seconds() + problem->cpu_seconds;
    planner->solve(ob::PlannerTerminationCondition([=] { return cpu_seconds() > deadline; }));
    if (!trip->hasExactSolution())
        return 0;
    const auto &path = *trip->getSolutionPath()->as<og::PathGeometric>();
    const auto route =
        poses_along(path, *information->getStateSpace()->as<Space>(), problem->turning_radius);
    std::copy_n(route.begin(), std::min(route.size(), capacity), poses);
    *length = path.length();
    return route.size();
}
