function love.conf(settings)
    settings.identity = "foresim-city"
    settings.window.title = "libforesim"
    settings.window.width, settings.window.height = 1088, 768
    settings.modules.audio, settings.modules.sound = false, false
end
