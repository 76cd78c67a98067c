function(settings='')
  assert settings == '47ce830d02bd' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
