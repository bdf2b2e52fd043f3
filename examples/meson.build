foreach name : ['find_objects', 'own_simulator', 'plan_route']
  executable(name, name + '.c', dependencies: foresim_dep)
endforeach

subdir('driver')
