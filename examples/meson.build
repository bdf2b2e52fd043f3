foreach name : ['control_loop', 'controller', 'find_objects', 'own_search', 'own_simulator', 'plan_route']
  executable(name, name + '.c', dependencies: [foresim_dep, libm])
endforeach

subdir('driver')
