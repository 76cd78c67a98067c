function(settings='')
  assert settings == '11880b0e34e2' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
