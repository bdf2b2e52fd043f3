// Recast and Detour as a peer: one navigation mesh baked from a grid, and straightened paths on it.
#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace
{

constexpr int most_polygons = 4096;
constexpr int search_nodes = 16384;
constexpr int corners_a_polygon = 6;
constexpr float outline_error = 1.3F; // In cells, as in Recast's own samples.

void must(bool worked)
{
    if (!worked)
        std::abort();
}

void outline(rcContext &context, const uint8_t *walls, int width, int height, rcPolyMesh &mesh)
{
    const float low[3] = {0, 0, 0};
    const float high[3] = {static_cast<float>(width), 8, static_cast<float>(height)};
    rcHeightfield *field = rcAllocHeightfield();
    rcCompactHeightfield *ground = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    must(rcCreateHeightfield(&context, *field, width, height, low, high, 1, 1));
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (!walls[y * width + x])
                must(rcAddSpan(&context, *field, x, y, 0, 1, RC_WALKABLE_AREA, 1));
    must(rcBuildCompactHeightfield(&context, 2, 1, *field, *ground));
    must(rcBuildDistanceField(&context, *ground));
    must(rcBuildRegions(&context, *ground, 0, 0, 400));
    must(rcBuildContours(&context, *ground, outline_error, 0, *contours));
    must(rcBuildPolyMesh(&context, *contours, corners_a_polygon, mesh));
    rcFreeContourSet(contours);
    rcFreeCompactHeightfield(ground);
    rcFreeHeightField(field);
}

} // namespace

extern "C" dtNavMeshQuery *detour_create(const uint8_t *walls, int width, int height)
{
    rcContext context(false);
    rcPolyMesh *mesh = rcAllocPolyMesh();
    outline(context, walls, width, height, *mesh);
    std::fill_n(mesh->flags, mesh->npolys, 1);
    dtNavMeshCreateParams baked{};
    baked.verts = mesh->verts;
    baked.vertCount = mesh->nverts;
    baked.polys = mesh->polys;
    baked.polyAreas = mesh->areas;
    baked.polyFlags = mesh->flags;
    baked.polyCount = mesh->npolys;
    baked.nvp = mesh->nvp;
    baked.walkableHeight = 2;
    baked.walkableClimb = baked.cs = baked.ch = 1;
    baked.buildBvTree = true;
    rcVcopy(baked.bmin, mesh->bmin);
    rcVcopy(baked.bmax, mesh->bmax);
    unsigned char *data = nullptr;
    int size = 0;
    must(dtCreateNavMeshData(&baked, &data, &size));
    rcFreePolyMesh(mesh);

    dtNavMesh *navigation = dtAllocNavMesh();
    dtNavMeshQuery *query = dtAllocNavMeshQuery();
    must(dtStatusSucceed(navigation->init(data, size, DT_TILE_FREE_DATA)));
    must(dtStatusSucceed(query->init(navigation, search_nodes)));
    return query;
}

// Writes each path's length.
extern "C" void detour_routes(const dtNavMeshQuery *query, const double *trips, size_t count,
                              double *lengths)
{
    const dtQueryFilter filter;
    const float reach[3] = {2, 2, 2};
    static dtPolyRef corridor[most_polygons];
    static float points[most_polygons][3];
    for (size_t i = 0; i < count; i++) {
        dtPolyRef polygons[2];
        float ends[2][3];
        for (size_t end = 0; end < 2; end++) {
            const double *cell = trips + 4 * i + 2 * end;
            const float at[3] = {static_cast<float>(cell[0] + 0.5), 1,
                                 static_cast<float>(cell[1] + 0.5)};
            query->findNearestPoly(at, reach, &filter, polygons + end, ends[end]);
        }
        int crossed = 0;
        int corners = 0;
        query->findPath(polygons[0], polygons[1], ends[0], ends[1], &filter, corridor, &crossed,
                        most_polygons);
        query->findStraightPath(ends[0], ends[1], corridor, crossed, points[0], nullptr, nullptr,
                                &corners, most_polygons);
        lengths[i] = 0;
        for (int corner = 1; corner < corners; corner++)
            lengths[i] += static_cast<double>(dtVdist(points[corner - 1], points[corner]));
    }
}
