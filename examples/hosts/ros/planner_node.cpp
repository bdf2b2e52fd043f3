/*
 * A ROS node that plans with learned costs.
 *
 * It takes `map` (OccupancyGrid), `pose` and `goal` (PoseStamped, in the map's frame), and
 * publishes `plan` (Path) for each goal and each later map. It is empty if there is no route.
 * Parameters: ~model, without which routes are the shortest; ~radius in metres; and ~occupied_from,
 * the least value that is a wall. For a published costmap, which is inflated already, pass 0
 * and 99.
 */
#include <cmath>
#include <foresim/foresim.h>
#include <geometry_msgs/PoseStamped.h>
#include <memory>
#include <nav_msgs/OccupancyGrid.h>
#include <nav_msgs/Path.h>
#include <ros/ros.h>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

template <typename T> using Handle = std::unique_ptr<T, void (*)(T *)>;

foresim_status check(foresim_status status)
{
    if (status < 0)
        throw std::runtime_error(foresim_last_error());
    return status;
}

Handle<foresim_planner> load(const std::string &model)
{
    foresim_context *context = nullptr;
    foresim_planner *planner = nullptr;
    check(foresim_context_create(nullptr, &context));
    const Handle<foresim_context> owned(context, foresim_context_destroy);
    check(model.empty() ? foresim_planner_create_shortest(context, &planner)
                        : foresim_planner_load_file(context, model.c_str(), &planner));
    return {planner, foresim_planner_destroy};
}

/* As in tf, "/map" and "map" are one frame. */
std::string frame_of(const std_msgs::Header &header)
{
    const std::string &name = header.frame_id;
    return name.substr(name.rfind('/', 0) == 0 ? 1 : 0);
}

/* The rules that hold on every map. */
foresim_plan_config read_rules(const ros::NodeHandle &parameters)
{
    foresim_plan_config config;
    check(foresim_plan_config_init(&config, sizeof config));
    config.encoding = FORESIM_MAP_OCCUPANCY;
    config.radius = parameters.param("radius", 0.2);
    const int occupied_from =
        parameters.param("occupied_from", static_cast<int>(config.occupied_from));
    if (occupied_from < 1 || occupied_from > 100)
        throw std::runtime_error("~occupied_from must be 1 to 100");
    config.occupied_from = static_cast<uint32_t>(occupied_from);
    return config;
}

class PlannerNode
{
  public:
    PlannerNode(const std::string &model, const foresim_plan_config &rules)
        : planner_(load(model)), rules_(rules)
    {
    }

  private:
    void on_map(const nav_msgs::OccupancyGrid::ConstPtr &map)
    {
        try {
            const auto &origin = map->info.origin.position;
            if (plan_ && same_but_for_position(map->info, map_->info))
                check(foresim_terrain_set_origin(terrain_.get(), origin.x, origin.y));
            else
                make_plan(map->info);
            map_ = map;
            check(foresim_terrain_set_map(terrain_.get(), nullptr, map->data.data(),
                                          map->data.size()));
            check(foresim_terrain_update(terrain_.get(), 0));
        } catch (const std::runtime_error &error) {
            ROS_ERROR("The map was refused: %s", error.what());
            plan_.reset();
        }
        publish();
    }

    void on_pose(const geometry_msgs::PoseStamped::ConstPtr &pose)
    {
        const bool is_first = !pose_;
        pose_ = pose;
        if (is_first)
            publish();
    }

    void on_goal(const geometry_msgs::PoseStamped::ConstPtr &goal)
    {
        goal_ = goal;
        publish();
    }

    /* A rolling costmap moves, and the terrain then keeps the costs of the cells that remain. */
    static bool same_but_for_position(const nav_msgs::MapMetaData &a,
                                      const nav_msgs::MapMetaData &b)
    {
        return a.width == b.width && a.height == b.height && a.resolution == b.resolution &&
               a.origin.orientation == b.origin.orientation;
    }

    void make_plan(const nav_msgs::MapMetaData &info)
    {
        if (!(info.resolution > 0)) /* To the library, 0 means that positions are cells. */
            throw std::runtime_error("its resolution is not above 0");
        foresim_plan_config config = rules_;
        config.width = info.width;
        config.height = info.height;
        config.resolution = info.resolution;
        config.origin_x = info.origin.position.x;
        config.origin_y = info.origin.position.y;
        config.origin_yaw = 2 * std::atan2(info.origin.orientation.z, info.origin.orientation.w);
        foresim_terrain *terrain = nullptr;
        check(foresim_terrain_create(planner_.get(), &config, &terrain));
        terrain_.reset(terrain);
        foresim_plan *plan = nullptr;
        check(foresim_plan_create_on_terrain(terrain, &plan));
        plan_.reset(plan);
    }

    std::vector<double> find_route()
    {
        if (!plan_)
            throw std::runtime_error("the latest map was refused");
        if (frame_of(pose_->header) != frame_of(map_->header) ||
            frame_of(goal_->header) != frame_of(map_->header))
            throw std::runtime_error("the pose and the goal must be in the map's frame");
        const auto &from = pose_->pose.position;
        const auto &to = goal_->pose.position;
        size_t count = 0;
        const auto route_into = [&](double *points, size_t capacity) {
            return check(foresim_plan_route(plan_.get(), from.x, from.y, to.x, to.y,
                                            FORESIM_ROUTE_CELLS, points, capacity, &count));
        };
        const foresim_status found = route_into(nullptr, 0);
        if (found != FORESIM_OK)
            throw std::runtime_error(foresim_status_name(found));
        std::vector<double> points(2 * count);
        route_into(points.data(), points.size());
        return ending_at(points, to);
    }

    /* A controller stops at a path's last pose, so move that from a cell's centre to the goal. */
    std::vector<double> ending_at(const std::vector<double> &centres,
                                  const geometry_msgs::Point &goal) const
    {
        std::vector<double> points(centres.begin(), centres.end() - (centres.size() > 2 ? 2 : 0));
        points.insert(points.end(), {goal.x, goal.y});
        double cost = 0;
        double length = 0;
        const foresim_status allowed = check(
            foresim_plan_path_cost(plan_.get(), points.data(), points.size(), &cost, &length));
        if (allowed == FORESIM_OK)
            return points;
        ROS_WARN("The goal is too near a wall, so the plan ends at the centre of its cell");
        return centres;
    }

    void publish()
    {
        if (!map_ || !pose_ || !goal_)
            return;
        nav_msgs::Path path;
        path.header.frame_id = frame_of(map_->header);
        path.header.stamp = ros::Time::now();
        try {
            const std::vector<double> points = find_route();
            for (size_t i = 0; i < points.size(); i += 2) {
                geometry_msgs::PoseStamped pose = *goal_; /* The last keeps the goal's heading. */
                pose.header = path.header;
                pose.pose.position.x = points[i];
                pose.pose.position.y = points[i + 1];
                if (i + 2 < points.size()) {
                    const double yaw =
                        std::atan2(points[i + 3] - points[i + 1], points[i + 2] - points[i]);
                    pose.pose.orientation = geometry_msgs::Quaternion();
                    pose.pose.orientation.z = std::sin(yaw / 2);
                    pose.pose.orientation.w = std::cos(yaw / 2);
                }
                path.poses.push_back(pose);
            }
        } catch (const std::runtime_error &error) {
            ROS_WARN("No plan: %s", error.what());
        }
        paths_.publish(path);
    }

    Handle<foresim_planner> planner_;
    Handle<foresim_terrain> terrain_{nullptr, foresim_terrain_destroy};
    Handle<foresim_plan> plan_{nullptr, foresim_plan_destroy};
    foresim_plan_config rules_;
    nav_msgs::OccupancyGrid::ConstPtr map_;
    geometry_msgs::PoseStamped::ConstPtr pose_, goal_;
    ros::NodeHandle node_;
    ros::Publisher paths_ = node_.advertise<nav_msgs::Path>("plan", 1, true);
    ros::Subscriber maps_ = node_.subscribe("map", 1, &PlannerNode::on_map, this);
    ros::Subscriber poses_ = node_.subscribe("pose", 1, &PlannerNode::on_pose, this);
    ros::Subscriber goals_ = node_.subscribe("goal", 1, &PlannerNode::on_goal, this);
};

} // namespace

int main(int argc, char **argv)
{
    try {
        ros::init(argc, argv, "foresim_planner");
        const ros::NodeHandle own("~");
        PlannerNode node(own.param<std::string>("model", ""), read_rules(own));
        ros::spin();
    } catch (const std::exception &error) {
        ROS_FATAL("%s", error.what());
        return 1;
    }
}
