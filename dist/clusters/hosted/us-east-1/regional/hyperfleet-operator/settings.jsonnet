function(settings='')
  assert settings == '48776368d094' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
