foreach name : ['control_loop', 'controller', 'find_objects', 'follow_recipe', 'own_search', 'own_simulator', 'plan_route', 'search_house', 'swing_pendulum']
  executable(name, name + '.c', dependencies: [foresim_dep, libm])
endforeach

subdir('driver')
