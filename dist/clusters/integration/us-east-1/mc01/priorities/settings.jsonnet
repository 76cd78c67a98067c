function(settings='')
  assert settings == '477289b505e3' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
