function(settings='')
  assert settings == '0ff706a4da23' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
